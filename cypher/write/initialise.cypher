MERGE (state:HorotoneState {id: 'state'})
SET state.schema = $schema,
    state.formatVersion = toInteger($formatVersion),
    state.editorialRevision = coalesce(state.editorialRevision, 0)
