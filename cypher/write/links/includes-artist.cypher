// A row holds all of a genre's artists, so a retried batch adds nothing.
UNWIND $rows AS row
MATCH (parent:HorotoneEntity {horotoneId: toInteger($firstId + row.parent)})
WHERE NOT EXISTS { (parent)-[:INCLUDES_ARTIST]->() }
UNWIND range(0, size(row.children) - 1) AS at
MATCH (child:HorotoneEntity {horotoneId: toInteger($firstId + row.children[at])})
CREATE (parent)-[:INCLUDES_ARTIST]->(child)
