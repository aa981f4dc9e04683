// A query that finds the same count before and after it, and no unsettled build, has seen one build.
MATCH (state:HorotoneState {id: 'state'})
SET state.unsettledBuildId = $buildId, state.switches = coalesce(state.switches, 0) + 1
