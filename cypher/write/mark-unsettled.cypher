MATCH (state:HorotoneState {id: 'state'})
SET state.unsettledBuildId = $buildId
