WITH toInteger($rank) AS rank
UNWIND range(0, size($values) / rank - 1) AS at
MATCH (entity:HorotoneEntity {horotoneId: toInteger($firstId + $start) + at})
SET entity.embedding = $values[at * rank..(at + 1) * rank]
RETURN count(entity) AS placed
