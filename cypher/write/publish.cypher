// Gives entities $start up to $end their public labels. $kindOffsets says where each of $kinds begins.
// The labels are written out, and checked by a test, because a label can be a parameter only from Neo4j 5.24 on.
UNWIND range(toInteger($start), toInteger($end) - 1) AS index
MATCH (entity:HorotoneEntity {horotoneId: toInteger($firstId) + index})
WITH entity, $kinds[size([offset IN $kindOffsets WHERE offset <= index]) - 1] AS kind
FOREACH (_ IN CASE kind WHEN 'Format' THEN [1] END | SET entity:Format)
FOREACH (_ IN CASE kind WHEN 'Station' THEN [1] END | SET entity:Station)
FOREACH (_ IN CASE kind WHEN 'Genre' THEN [1] END | SET entity:Genre)
FOREACH (_ IN CASE kind WHEN 'Artist' THEN [1] END | SET entity:Artist)
FOREACH (_ IN CASE kind WHEN 'Track' THEN [1] END | SET entity:Track)
