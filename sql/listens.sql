-- The counts for --listens, from raw_listens(user_id, track_id, played_at) and lookback.
-- The newest play's time stays, since playlists weigh a listener's recent history more.
WITH listens AS (
  SELECT DISTINCT user_id, track_id, played_at
  FROM raw_listens CROSS JOIN lookback
  WHERE CAST(played_at AS DATE) BETWEEN first_day AND last_day
)
SELECT user_id, track_id, COUNT(*) AS plays, MAX(played_at) AS played_at
FROM listens
GROUP BY user_id, track_id
