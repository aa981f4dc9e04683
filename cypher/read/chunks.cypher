// In the order of $ids. A missing chunk has no data.
UNWIND $ids AS id
OPTIONAL MATCH (chunk:HorotoneChunk {id: id})
RETURN id, chunk.data AS data, chunk.checksum AS checksum
