import type { Snapshot } from "../core/build.js";
import type { ModelName, Recommender } from "./recommender.js";
import { cmfScorer } from "./baselines/cmf/scorer.js";
import { hybridScorer } from "./combine.js";
import { nearestHistoryScorer } from "./baselines/nearest-history.js";
import { NO_SCORES, recommenderFrom, type Scorer } from "./ranked-list.js";
import { Popularity } from "./baselines/popularity.js";
import { evidenceAlone, vectorsAlone } from "./parameters.js";

/** Every model of a build. `cmf` is absent if the build did not train it. */
export function createRecommenders({
  entities,
  ranker,
}: Pick<Snapshot, "entities" | "links" | "embedding" | "ranker">): Partial<Record<ModelName, Recommender>> {
  const { tables, weights, recipe, cmf } = ranker;
  const popularity = new Popularity(entities, tables.audience);
  const model = (scorer: Scorer): Recommender => recommenderFrom(scorer, popularity);
  return {
    default: model(
      recipe === "paper" ? nearestHistoryScorer(popularity) : hybridScorer(tables, weights, popularity),
    ),
    vectors: model(hybridScorer(tables, vectorsAlone(weights), popularity)),
    evidence: model(hybridScorer(tables, evidenceAlone(weights), popularity)),
    ...(cmf && { cmf: model(cmfScorer(cmf, tables, popularity)) }),
    popularity: model(() => NO_SCORES),
  };
}
