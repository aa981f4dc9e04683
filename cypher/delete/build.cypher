// Like an entity, a build's node is kept for anyone who has attached a relationship to it.
MATCH (build:HorotoneBuild {id: $buildId})
SET build:HorotoneRetired REMOVE build:HorotoneBuild
WITH build WHERE NOT EXISTS { (build)--() }
DELETE build
