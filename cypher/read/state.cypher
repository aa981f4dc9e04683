// Answers on an empty database too.
OPTIONAL MATCH (state:HorotoneState {id: 'state'})
RETURN state.activeBuildId AS activeBuildId,
       state.previousBuildId AS previousBuildId,
       coalesce(state.unsettledBuildIds, []) AS unsettledBuildIds,
       coalesce(state.editorialRevision, 0) AS editorialRevision,
       coalesce(state.formatVersion, 0) AS formatVersion,
       coalesce(state.schema, []) AS schema
