MATCH (build:HorotoneBuild {id: $buildId})
SET build += $properties, build.status = 'finished', build.formatVersion = toInteger($formatVersion)
