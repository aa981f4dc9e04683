MATCH (rejected:HorotoneRejected)
WHERE toInteger($firstId + $start) <= rejected.parentId < toInteger($firstId + $end) AND NOT EXISTS { (rejected)--() }
WITH rejected LIMIT toInteger($limit)
DELETE rejected
RETURN count(*) AS deleted
