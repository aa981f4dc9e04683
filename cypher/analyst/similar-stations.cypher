// The pairs of stations that share the most of their linked artists, by Jaccard index.
MATCH (one:Station)-[:SPINS_ARTIST]->(:Artist)<-[:SPINS_ARTIST]-(other:Station) WHERE one.key < other.key
WITH one, other, count(*) AS shared
WITH one, other, shared, COUNT { (one)-[:SPINS_ARTIST]->() } + COUNT { (other)-[:SPINS_ARTIST]->() } - shared AS either
RETURN one.name AS station, other.name AS otherStation, shared, toFloat(shared) / either AS jaccard
ORDER BY jaccard DESC, station, otherStation LIMIT /* $limit */ 20
