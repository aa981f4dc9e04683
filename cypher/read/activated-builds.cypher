// The builds that have ever been active. Format 1 did not mark them, but it named the one before the active one.
MATCH (state:HorotoneState {id: 'state'}), (build:HorotoneBuild)
WHERE build.activated OR build.id = state.previousBuildId
RETURN build.id AS id
