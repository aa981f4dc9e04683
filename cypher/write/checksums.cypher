UNWIND $chunks AS chunk
MATCH (node:HorotoneChunk {id: chunk.id})
SET node.checksum = toInteger(chunk.checksum)
