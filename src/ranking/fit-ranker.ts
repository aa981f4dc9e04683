import type { BuildEvidence } from "../core/build.js";
import type { Embedding } from "../core/embedding.js";
import type { Links } from "../core/links.js";
import type { Progress } from "../core/progress.js";
import type { RankerModel } from "../core/ranker-model.js";
import type { BuildSettings } from "../core/settings/build.js";
import { trainCmf } from "./cmf/train.js";
import { evidenceTables } from "./evidence/tables.js";
import { DEFAULT_WEIGHTS } from "./weights.js";

export async function fitRanker(
  { evidence }: { evidence: BuildEvidence; links: Links; embedding: Embedding; previous?: RankerModel },
  settings: BuildSettings,
  progress: Progress,
): Promise<RankerModel> {
  const { cmfRank: rank, seed, preset } = settings;
  return {
    recipe: preset === "paper" ? "paper" : "hybrid",
    tables: evidenceTables(evidence),
    weights: DEFAULT_WEIGHTS,
    validationNdcg: null,
    cmf: rank > 0 ? trainCmf(evidence, { rank, seed }, progress) : null,
  };
}
