// Finished builds, newest first: all of them, or just $buildId.
MATCH (build:HorotoneBuild {status: 'finished'})
WHERE $buildId IS NULL OR build.id = $buildId
RETURN build.record AS record
ORDER BY build.firstId DESC
