// Registries that are neither the present one nor a kept build's.
MATCH (state:HorotoneState {id: 'state'})
WITH COLLECT { MATCH (build:HorotoneBuild) RETURN build.id } + coalesce(state.registryOwner, '') AS owners
MATCH (chunk:HorotoneChunk)
WHERE chunk.id STARTS WITH 'registry/' AND NOT split(chunk.id, '/')[1] IN owners
DELETE chunk
