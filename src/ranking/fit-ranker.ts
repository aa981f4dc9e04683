import type { Progress } from "../core/progress.js";
import type { RankerModel } from "../core/ranker-model.js";
import type { BuildSettings } from "../core/settings/build.js";
import { trainCmf } from "./baselines/cmf/train.js";
import { shapedFor } from "./signals/soften.js";
import { evidenceTables } from "./signals/tables.js";
import { validate, type Trained } from "./tuning/validate.js";
import { DEFAULT_WEIGHTS } from "./parameters.js";

/** Learns all that a build's recommenders need. `previous` keeps its weights unless others are clearly better. */
export async function fitRanker(
  { previous, ...trained }: Trained & { previous?: RankerModel },
  settings: BuildSettings,
  progress: Progress,
): Promise<RankerModel> {
  const { cmfRank: rank, seed } = settings;
  const recipe = settings.preset === "paper" ? "paper" : "hybrid";
  const inService = previous?.validationNdcg == null ? undefined : previous.weights;
  const validated =
    recipe === "paper"
      ? { weights: DEFAULT_WEIGHTS, validationNdcg: null }
      : await validate(trained, inService, settings, progress);
  progress("Counting evidence", 0, 1);
  const tables = shapedFor(evidenceTables(trained.evidence), validated.weights);
  progress("Counting evidence", 1, 1);
  return {
    recipe,
    tables,
    ...validated,
    cmf: rank > 0 ? trainCmf(trained.evidence, { rank, seed }, progress) : null,
  };
}
