import { Graph } from "../graph/graph.js";
import type { Progress } from "../core/progress.js";
import type { RankedKind, RankerModel } from "../core/ranker-model.js";
import type { Recommender } from "../ranking/recommender.js";
import type { BuildSettings } from "../core/settings/build.js";
import { embedGraph } from "../embedding/embed-graph.js";
import { keptLinks } from "../links/kept-links.js";
import type { RankerData } from "../ranking/signals/tables.js";
import { fitRanker } from "../ranking/fit-ranker.js";
import { createRecommenders } from "../ranking/recommenders.js";
import type { Case } from "../ranking/tuning/hold-out.js";
import { CUTOFF } from "../ranking/tuning/ndcg.js";

export interface TrainedModels {
  graph: Graph;
  ranker: RankerModel;
  recommenders: ReturnType<typeof createRecommenders>;
}

/** Trains as a build does, in memory. */
export async function trainModels(
  evidence: RankerData,
  settings: BuildSettings,
  progress: Progress,
): Promise<TrainedModels> {
  const { entities, linkSet } = evidence;
  const links = keptLinks(linkSet);
  const embedding = await embedGraph({ entities, links, linkSet }, settings, progress);
  const ranker = await fitRanker({ evidence, links, embedding }, settings, progress);
  const graph = new Graph({ entities, links, embedding, registry: new Map() });
  return { graph, ranker, recommenders: createRecommenders({ entities, links, embedding, ranker }) };
}

/**
 * The best entities that a history does not have. Those with no audience in training are passed over: many are in the
 * catalogue only because of the hidden plays, so offering them would reward a leak.
 */
export function topList(
  recommender: Recommender,
  graph: Graph,
  kind: RankedKind,
  { seeds, known }: Pick<Case, "seeds" | "known">,
  audience: Float32Array,
): number[] {
  const list: number[] = [];
  for (const { entity } of recommender.rank(graph, {
    kind,
    seeds: seeds.map((entity) => ({ entity, weight: 1 })),
  })) {
    if (audience[entity] > 0 && !known.has(entity) && list.push(entity) === CUTOFF) break;
  }
  return list;
}
