// Median distance from the centre of the ball for each kind. General entities lie shallower than specific ones.
MATCH (entity:HorotoneEntity&(Format|Station|Genre|Artist|Track))
WITH [label IN labels(entity) WHERE label IN ['Format', 'Station', 'Genre', 'Artist', 'Track']][0] AS kind,
     sqrt(reduce(sum = 0.0, x IN entity.embedding | sum + x ^ 2)) AS norm
RETURN kind, count(*) AS entities, percentileCont(log((1 + norm) / (1 - norm)), 0.5) AS medianDepth
ORDER BY medianDepth
