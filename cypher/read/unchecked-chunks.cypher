MATCH (chunk:HorotoneChunk)
WHERE chunk.id STARTS WITH $prefix AND chunk.checksum IS NULL
RETURN chunk.id AS id
