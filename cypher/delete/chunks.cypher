MATCH (chunk:HorotoneChunk)
WHERE chunk.id STARTS WITH $prefix
WITH chunk LIMIT toInteger($limit)
DELETE chunk
RETURN count(*) AS deleted
