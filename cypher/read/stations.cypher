MATCH (build:HorotoneBuild {id: $buildId, status: 'finished'})
RETURN COLLECT {
  UNWIND $parents AS parent
  OPTIONAL MATCH (chunk:HorotoneChunk {id: build.id + '/stations/' + toInteger(parent)})
  RETURN chunk.data
} AS answers
