import type { Snapshot } from "../core/build.js";
import { Combination } from "./combine.js";
import { PARAMETERS } from "./parameters.js";
import type { ModelName, Recommender } from "./recommender.js";
import { cmfScorer } from "./baselines/cmf/scorer.js";
import { nearestHistoryScorer } from "./baselines/nearest-history.js";
import { NO_SCORES, recommenderFrom, type Scorer } from "./ranked-list.js";
import { Popularity } from "./baselines/popularity.js";

/** Every model of a build. `cmf` is absent if the build did not train it. */
export function createRecommenders(
  { entities, ranker }: Pick<Snapshot, "entities" | "ranker">,
  parameters = PARAMETERS,
): Partial<Record<ModelName, Recommender>> {
  const { tables, recipe, cmf } = ranker;
  const popularity = new Popularity(entities, tables.audience);
  const combination = new Combination(ranker, popularity, parameters);
  const model = (scorer: Scorer): Recommender => ({
    ...recommenderFrom(scorer, popularity),
    confidence: (graph, query) => combination.confidence(graph, query),
  });
  return {
    default: model(
      recipe === "paper"
        ? nearestHistoryScorer(popularity)
        : combination.scorer({ evidence: true, vectors: true }),
    ),
    vectors: model(combination.scorer({ evidence: false, vectors: true })),
    evidence: model(combination.scorer({ evidence: true, vectors: false })),
    ...(cmf && { cmf: model(cmfScorer(cmf, tables, popularity)) }),
    popularity: model(() => NO_SCORES),
  };
}
