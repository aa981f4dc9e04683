// Only our own types between our own nodes: a relationship that someone else attached stays.
MATCH (entity:HorotoneEntity)
WHERE toInteger($firstId + $start) <= entity.horotoneId < toInteger($firstId + $end)
MATCH (entity)-[link]->(:HorotoneEntity) WHERE type(link) IN $types
WITH link LIMIT toInteger($limit)
DELETE link
RETURN count(*) AS deleted
