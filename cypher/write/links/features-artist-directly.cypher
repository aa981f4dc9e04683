// From listens with no titles: there are no tracks to sum, and the artist has a posterior of its own.
UNWIND $rows AS row
MATCH (parent:HorotoneEntity {horotoneId: toInteger($firstId + row.parent)})
WHERE NOT EXISTS { (parent)-[:FEATURES_ARTIST]->() }
UNWIND range(0, size(row.children) - 1) AS at
MATCH (child:HorotoneEntity {horotoneId: toInteger($firstId + row.children[at])})
CREATE (parent)-[:FEATURES_ARTIST {
  trackCount: 0, trackKeys: [], trackScores: [], posteriorAlphas: [], posteriorBetas: [],
  trials: toInteger(row.exposure[at]), successes: toInteger(row.hits[at]), source: row.source,
  posteriorAlpha: row.alphas[at], posteriorBeta: row.betas[at],
  priorAlpha: row.priorAlpha, priorBeta: row.priorBeta, score: row.scores[at], threshold: row.threshold
}]->(child)
