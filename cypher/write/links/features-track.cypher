// A row holds all of a seed artist's tracks, so a retried batch adds nothing.
UNWIND $rows AS row
MATCH (parent:HorotoneEntity {horotoneId: toInteger($firstId + row.parent)})
WHERE NOT EXISTS { (parent)-[:FEATURES_TRACK]->() }
UNWIND range(0, size(row.children) - 1) AS at
MATCH (child:HorotoneEntity {horotoneId: toInteger($firstId + row.children[at])})
CREATE (parent)-[:FEATURES_TRACK {
  trials: toInteger(row.exposure[at]), successes: toInteger(row.hits[at]), source: row.source,
  posteriorAlpha: row.alphas[at], posteriorBeta: row.betas[at],
  priorAlpha: row.priorAlpha, priorBeta: row.priorBeta, score: row.scores[at], threshold: row.threshold
}]->(child)
