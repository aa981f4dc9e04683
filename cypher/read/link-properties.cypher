// Each pair is [parent, child]. Both ends are found by index, so the search starts from the one with fewer links.
MATCH (build:HorotoneBuild {id: $buildId, status: 'finished'})
RETURN COLLECT {
  UNWIND $pairs AS pair
  OPTIONAL MATCH (parent:HorotoneEntity {horotoneId: build.firstId + toInteger(pair[0])})
  OPTIONAL MATCH (child:HorotoneEntity {horotoneId: build.firstId + toInteger(pair[1])})
  RETURN head([(parent)-[link:INCLUDES_STATION|INCLUDES_ARTIST|SPINS_TRACK|SPINS_ARTIST|FEATURES_TRACK|FEATURES_ARTIST]->(child) | properties(link)])
} AS answers
