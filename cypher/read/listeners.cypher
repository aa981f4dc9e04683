// The shard that holds each listener, by the hash of its key.
MATCH (build:HorotoneBuild {id: $buildId, status: 'finished'})
RETURN COLLECT {
  UNWIND $hashes AS hash
  WITH build.id + '/listeners/' + (toInteger(hash) % build.listenerShards) AS id
  OPTIONAL MATCH (chunk:HorotoneChunk {id: id})
  RETURN {id: id, data: chunk.data, checksum: chunk.checksum}
} AS answers
