// Answers on an empty database too.
OPTIONAL MATCH (state:HorotoneState {id: 'state'})
RETURN state.activeBuildId AS activeBuildId,
       state.previousBuildId AS previousBuildId,
       state.unsettledBuildId AS unsettledBuildId,
       state.registryOwner AS registryOwner,
       coalesce(state.switches, 0) AS switches,
       coalesce(state.editorialRevision, 0) AS editorialRevision,
       coalesce(state.formatVersion, 0) AS formatVersion,
       coalesce(state.schema, []) AS schema
