// A row holds all of a seed artist's artists, so a retried batch adds nothing.
UNWIND $rows AS row
MATCH (parent:HorotoneEntity {horotoneId: toInteger($firstId + row.parent)})
WHERE NOT EXISTS { (parent)-[:FEATURES_ARTIST]->() }
UNWIND range(0, size(row.children) - 1) AS at
MATCH (child:HorotoneEntity {horotoneId: toInteger($firstId + row.children[at])})
CREATE (parent)-[:FEATURES_ARTIST {
  trackCount: size(row.trackKeys[at]), trackKeys: row.trackKeys[at], trackScores: row.trackScores[at],
  posteriorAlphas: row.trackAlphas[at], posteriorBetas: row.trackBetas[at], source: row.source,
  priorAlpha: row.priorAlpha, priorBeta: row.priorBeta, score: row.scores[at], threshold: row.threshold
}]->(child)
