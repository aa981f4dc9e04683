import type { Progress } from "../core/progress.js";
import type { RankerModel } from "../core/ranker-model.js";
import type { BuildSettings } from "../core/settings/build.js";
import { embedGraph, sharpnessOf } from "../embedding/embed-graph.js";
import { evidenceOf, type Evidence } from "../embedding/evidence.js";
import { Graph } from "../graph/graph.js";
import { keptLinks } from "../links/kept-links.js";
import { trainCmf } from "./baselines/cmf/train.js";
import { PARAMETERS } from "./parameters.js";
import { createRecommenders } from "./recommenders.js";
import { evidenceTables, type RankerData } from "./signals/tables.js";

/** Learns all that a build's recommenders need, besides the vectors. */
export function fitRanker(
  data: RankerData & Evidence,
  settings: BuildSettings,
  progress: Progress,
): RankerModel {
  const { cmfRank: rank, seed } = settings;
  progress("Weighing evidence", 0, 1);
  const tables = evidenceTables(data, data.audience, PARAMETERS);
  progress("Weighing evidence", 1, 1);
  return {
    recipe: settings.preset === "paper" ? "paper" : "hybrid",
    tables,
    sharpness: sharpnessOf(settings),
    cmf: rank > 0 ? trainCmf(data, { rank, seed }, progress) : null,
  };
}

export interface TrainedModels {
  graph: Graph;
  evidence: RankerData & Evidence;
  ranker: RankerModel;
  recommenders: ReturnType<typeof createRecommenders>;
}

/** Trains as a build does, in memory. `embed` may stand in for the trainer. */
export async function trainModels(
  data: RankerData,
  settings: BuildSettings,
  progress: Progress,
  embed = embedGraph,
): Promise<TrainedModels> {
  const evidence = evidenceOf({ ...data, links: keptLinks(data.linkSet) }, settings);
  const { entities, links } = evidence;
  const embedding = await embed(evidence, settings, progress);
  const ranker = fitRanker(evidence, settings, progress);
  const graph = new Graph({ entities, links, embedding, registry: new Map() });
  return { graph, evidence, ranker, recommenders: createRecommenders({ entities, ranker }) };
}
