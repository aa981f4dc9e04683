-- The counts for --artist-stations, from raw_artist_stations(seed_artist, track_id, completed, played_at) and lookback.
-- Equal rows count once. If the table has a listener column, add it to the DISTINCT list.
WITH plays AS (
  SELECT DISTINCT seed_artist, track_id, CAST(completed AS BOOLEAN) AS completed, played_at
  FROM raw_artist_stations CROSS JOIN lookback
  WHERE CAST(played_at AS DATE) BETWEEN first_day AND last_day
)
SELECT seed_artist, track_id, COUNT(*) AS starts, COUNT(CASE WHEN completed THEN 1 END) AS completions
FROM plays
GROUP BY seed_artist, track_id
