// Each station has a node of near misses, even if it has none.
MATCH (build:HorotoneBuild {id: $buildId}), (rejected:HorotoneRejected)
WHERE build.firstId <= rejected.parentId < build.firstId + build.entityCount
RETURN rejected.parentId - build.firstId AS parent
