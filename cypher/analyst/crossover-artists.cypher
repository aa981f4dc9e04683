// The artists that stations of the most formats link to.
MATCH (format:Format)-[:INCLUDES_STATION]->(station:Station)-[:SPINS_ARTIST]->(artist:Artist)
WITH artist, collect(DISTINCT format.name) AS formats, count(DISTINCT station) AS stations
RETURN artist.name AS artist, size(formats) AS formatCount, stations, formats
ORDER BY formatCount DESC, stations DESC, artist LIMIT /* $limit */ 20
