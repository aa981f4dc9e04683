UNWIND $chunks AS chunk
MERGE (node:HorotoneChunk {id: chunk.id})
SET node.data = chunk.data, node.checksum = toInteger(chunk.checksum)
