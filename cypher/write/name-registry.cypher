MATCH (state:HorotoneState {id: 'state'})
SET state.registryOwner = $registryOwner
