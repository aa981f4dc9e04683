// A row holds all of a station's tracks, so a retried batch adds nothing. An input's days may have a fraction.
UNWIND $rows AS row
MATCH (parent:HorotoneEntity {horotoneId: toInteger($firstId + row.parent)})
WHERE NOT EXISTS { (parent)-[:SPINS_TRACK]->() }
UNWIND range(0, size(row.children) - 1) AS at
MATCH (child:HorotoneEntity {horotoneId: toInteger($firstId + row.children[at])})
CREATE (parent)-[:SPINS_TRACK {
  spins: toInteger(row.hits[at]),
  days: CASE WHEN row.exposure[at] % 1 = 0 THEN toInteger(row.exposure[at]) ELSE row.exposure[at] END,
  posteriorAlpha: row.alphas[at], posteriorBeta: row.betas[at],
  priorAlpha: row.priorAlpha, priorBeta: row.priorBeta, score: row.scores[at], threshold: row.threshold
}]->(child)
