// From here on no reader sees the build, and whoever next holds the lock finishes deleting it.
MATCH (build:HorotoneBuild {id: $buildId})
SET build.status = 'deleting'
