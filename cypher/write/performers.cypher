// Track $start + at is performed by $artists[$offsets[at]..$offsets[at + 1]], the lead first.
UNWIND range(0, size($offsets) - 2) AS at
MATCH (track:HorotoneEntity {horotoneId: toInteger($firstId + $start) + at})
WHERE NOT EXISTS { (track)-[:PERFORMED_BY]->() }
UNWIND $artists[toInteger($offsets[at])..toInteger($offsets[at + 1])] AS performer
MATCH (artist:HorotoneEntity {horotoneId: toInteger($firstId + performer)})
CREATE (track)-[:PERFORMED_BY]->(artist)
