UNWIND $parents AS index
MATCH (parent:HorotoneEntity {horotoneId: toInteger($firstId + index)})
REMOVE parent.source, parent.priorAlpha, parent.priorBeta, parent.priorFit, parent.trackThreshold, parent.artistThreshold,
       parent.trackTiesKept, parent.artistTiesKept, parent.sourceFiles, parent.windowFrom, parent.windowTo
