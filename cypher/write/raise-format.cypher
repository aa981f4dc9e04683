// From here on, a version that reads only an older format refuses the database.
MATCH (state:HorotoneState {id: 'state'})
SET state.formatVersion = toInteger($formatVersion)
