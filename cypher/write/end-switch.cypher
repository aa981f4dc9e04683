MATCH (state:HorotoneState {id: 'state'})
REMOVE state.unsettledBuildId
