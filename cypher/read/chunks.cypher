// In the order of $ids.
UNWIND $ids AS id
MATCH (chunk:HorotoneChunk {id: id})
RETURN chunk.data AS data
