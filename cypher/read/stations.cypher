// Null for a parent with no station. Each station also has a node of near misses, which shows if its chunk is missing.
MATCH (build:HorotoneBuild {id: $buildId, status: 'finished'})
RETURN COLLECT {
  UNWIND $parents AS parent
  WITH parent, coalesce(build.derived, build.id) + '/stations/' + toInteger(parent) AS id
  OPTIONAL MATCH (chunk:HorotoneChunk {id: id})
  OPTIONAL MATCH (rejected:HorotoneRejected {parentId: build.firstId + toInteger(parent)})
  RETURN CASE WHEN chunk IS NOT NULL OR (rejected IS NOT NULL AND toInteger(parent) < build.entityCount)
    THEN {id: id, data: chunk.data, checksum: chunk.checksum} END
} AS answers
