// The labels are written out, and checked by a test, because a label can be a parameter only from Neo4j 5.24 on.
MATCH (entity:HorotoneEntity)
WHERE toInteger($firstId + $start) <= entity.horotoneId < toInteger($firstId + $end)
REMOVE entity:Format:Station:Genre:Artist:Track
