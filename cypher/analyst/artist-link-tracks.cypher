// The tracks whose scores add up to an artist link, by default the strongest such link.
WITH /* $parent */ null AS parentName, /* $artist */ null AS artistName
MATCH (parent:Station|Artist)-[link:SPINS_ARTIST|FEATURES_ARTIST]->(artist:Artist)
WHERE (parentName IS NULL OR parentName IN [parent.name, parent.key])
  AND (artistName IS NULL OR artistName IN [artist.name, artist.key])
WITH parent, link, artist ORDER BY link.score DESC, parent.key, artist.key LIMIT 1
UNWIND range(0, link.trackCount - 1) AS at
MATCH (track:Track:HorotoneEntity {key: link.trackKeys[at]})
RETURN parent.name AS parent, artist.name AS artist, track.name AS track,
       link.posteriorAlphas[at] AS posteriorAlpha, link.posteriorBetas[at] AS posteriorBeta,
       link.trackScores[at] AS score, link.trackScores[at] / link.score AS share
ORDER BY score DESC, track
