// The station links whose raw spin rate the prior pulled down the most.
WITH /* $parent */ null AS parentName
MATCH (station:Station)-[link:SPINS_TRACK]->(track:Track)
WHERE parentName IS NULL OR parentName IN [station.name, station.key]
WITH station, link, track, toFloat(link.spins) / link.days AS rawRate,
     link.posteriorAlpha / link.posteriorBeta AS posteriorMean
RETURN station.name AS station, track.name AS track, link.spins AS spins, link.days AS days,
       rawRate, posteriorMean, 1 - posteriorMean / rawRate AS shrinkage
ORDER BY shrinkage DESC, station, track LIMIT /* $limit */ 20
