-- The counts for --spins, from raw_spins(station, track_id, played_at) and the one row of lookback(first_day, last_day).
-- A track's days are those that its station logged, from the track's first spin there to the end of the window.
WITH plays AS (
  SELECT DISTINCT station, track_id, played_at, CAST(played_at AS DATE) AS played_on
  FROM raw_spins CROSS JOIN lookback
  WHERE CAST(played_at AS DATE) BETWEEN first_day AND last_day
),
logged_days AS (
  SELECT station, played_on, ROW_NUMBER() OVER (PARTITION BY station ORDER BY played_on DESC) AS days_left
  FROM plays
  GROUP BY station, played_on
),
tracks AS (
  SELECT station, track_id, COUNT(*) AS spins, MIN(played_on) AS first_played_on
  FROM plays
  GROUP BY station, track_id
)
SELECT tracks.station, track_id, spins, days_left AS days
FROM tracks
JOIN logged_days ON logged_days.station = tracks.station AND played_on = first_played_on
