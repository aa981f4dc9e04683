// The registry only moves forwards: keys that a later build has issued outlive a rollback.
MATCH (state:HorotoneState {id: 'state'}), (build:HorotoneBuild {id: $buildId})
SET state.activeBuildId = build.id,
    state.previousBuildId = $previousBuildId,
    state.unsettledBuildId = $previousBuildId,
    build.activated = true
WITH state, build WHERE build.firstId >= coalesce(state.registryCoversIds, 0)
SET state.registryOwner = build.id, state.registryCoversIds = build.firstId + build.entityCount
