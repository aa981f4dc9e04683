// Gives entities $start up to $end their public labels. $kindOffsets says where each kind begins.
UNWIND range(toInteger($start), toInteger($end) - 1) AS index
MATCH (entity:HorotoneEntity {horotoneId: toInteger($firstId) + index})
WITH entity, size([offset IN $kindOffsets WHERE offset <= index]) AS kind
FOREACH (_ IN CASE kind WHEN 1 THEN [1] END | SET entity:Format)
FOREACH (_ IN CASE kind WHEN 2 THEN [1] END | SET entity:Station)
FOREACH (_ IN CASE kind WHEN 3 THEN [1] END | SET entity:Genre)
FOREACH (_ IN CASE kind WHEN 4 THEN [1] END | SET entity:Artist)
FOREACH (_ IN CASE kind WHEN 5 THEN [1] END | SET entity:Track)
