MATCH (build:HorotoneBuild)
RETURN build.id AS id, build.status AS status, build.firstId AS firstId, build.entityCount AS entityCount,
       build.kindOffsets AS kindOffsets, build.kindOffsets[4] AS firstTrack, build.listenerShards AS listenerShards,
       coalesce(build.formatVersion, 1) AS formatVersion, coalesce(build.derived, build.id) AS derived
ORDER BY firstId DESC
