// The best links to tracks, with their performers, from one station or seed artist or from all.
WITH /* $parent */ null AS parentName
MATCH (parent:Station|Artist)-[link:SPINS_TRACK|FEATURES_TRACK]->(track:Track)
WHERE parentName IS NULL OR parentName IN [parent.name, parent.key]
WITH parent, link, track ORDER BY link.score DESC, parent.key, track.key LIMIT /* $limit */ 20
RETURN parent.name AS parent, track.name AS track, [(track)-[:PERFORMED_BY]->(artist) | artist.name] AS artists,
       coalesce(link.spins, link.successes) AS hits, coalesce(link.days, link.trials) AS exposure, link.score AS score
