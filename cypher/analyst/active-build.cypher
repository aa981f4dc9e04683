// The active build: its window, its settings and the files that it was made from.
MATCH (state:HorotoneState), (build:HorotoneBuild {id: state.activeBuildId})
RETURN build.id AS build, build.createdAt AS createdAt, build.windowFrom AS windowFrom, build.windowTo AS windowTo,
       build.sourceFiles AS sourceFiles, build.sourceHashes AS sha256, build.settings AS settings
