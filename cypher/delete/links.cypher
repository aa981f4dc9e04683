// Only our own types between our own nodes: a relationship that someone else attached stays.
MATCH (entity:HorotoneEntity)
WHERE toInteger($firstId + $start) <= entity.horotoneId < toInteger($firstId + $end)
MATCH (entity)-[link:INCLUDES_STATION|INCLUDES_ARTIST|SPINS_TRACK|SPINS_ARTIST|FEATURES_TRACK|FEATURES_ARTIST|PERFORMED_BY]->(:HorotoneEntity)
WITH link LIMIT toInteger($limit)
DELETE link
RETURN count(*) AS deleted
