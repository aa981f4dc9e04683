// Gives the build a range of ids that no other build ever has.
MERGE (state:HorotoneState {id: 'state'})
MERGE (build:HorotoneBuild {id: $buildId})
ON CREATE SET build += $provenance,
    build.status = 'writing',
    build.firstId = coalesce(state.nextId, 0),
    build.entityCount = toInteger($entityCount),
    build.kindOffsets = toIntegerList($kindOffsets),
    build.listenerShards = toInteger($listenerShards),
    state.formatVersion = toInteger($formatVersion),
    state.nextId = coalesce(state.nextId, 0) + toInteger($entityCount)
