// A node that someone else's relationship still needs is kept for it, out of every build's reach.
MATCH (entity:HorotoneEntity)
WHERE toInteger($firstId + $start) <= entity.horotoneId < toInteger($firstId + $end)
WITH entity, EXISTS { (entity)--() } AS needed
FOREACH (_ IN CASE WHEN needed THEN [1] END | SET entity:HorotoneRetired REMOVE entity:HorotoneEntity)
FOREACH (_ IN CASE WHEN NOT needed THEN [1] END | DELETE entity)
