MATCH (build:HorotoneBuild {id: $buildId, status: 'finished'})
RETURN COLLECT {
  UNWIND $parents AS parent
  OPTIONAL MATCH (chunk:HorotoneChunk {id: coalesce(build.derived, build.id) + '/stations/' + toInteger(parent)})
  RETURN chunk.data
} AS answers
