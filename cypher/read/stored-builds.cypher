MATCH (build:HorotoneBuild)
RETURN build.id AS id, build.status AS status, build.firstId AS firstId, build.entityCount AS entityCount,
       build.kindOffsets AS kindOffsets, build.kindOffsets[4] AS firstTrack, build.listenerShards AS listenerShards
ORDER BY firstId DESC
