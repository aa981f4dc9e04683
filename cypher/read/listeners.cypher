// The shard that holds each listener, by the hash of its key.
MATCH (build:HorotoneBuild {id: $buildId, status: 'finished'})
RETURN COLLECT {
  UNWIND $hashes AS hash
  MATCH (chunk:HorotoneChunk {id: build.id + '/listeners/' + (toInteger(hash) % build.listenerShards)})
  RETURN chunk.data
} AS answers
