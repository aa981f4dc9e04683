import type { BuildEvidence, BuildQuality, Snapshot } from "../../core/build.js";
import type { Links } from "../../core/links.js";
import type { Progress } from "../../core/progress.js";
import type { BuildSettings } from "../../core/settings/build.js";
import { embedGraph } from "../../embedding/embed-graph.js";
import { evidenceOf } from "../../embedding/evidence.js";
import type { WarmStart } from "../../embedding/warm-start.js";
import { fitRanker } from "../../ranking/fit-ranker.js";
import { validate } from "../../ranking/validation/validate.js";
import { measureVectors, type Stopwatch } from "./record.js";

/** Trains a build's vectors, fits its ranker, and measures both. */
export async function fitModels(
  stored: BuildEvidence & { links: Links; warmStart?: WarmStart },
  settings: BuildSettings,
  stopwatch: Stopwatch,
  progress: Progress,
): Promise<Pick<Snapshot, "embedding" | "ranker"> & { quality: BuildQuality }> {
  const { warmStart, links, ...data } = stored;
  const validation = await stopwatch.time("validate", () =>
    validate(data, links.items.length, settings, progress),
  );
  const evidence = evidenceOf({ ...data, links }, settings);
  const embedding = await stopwatch.time("train", () =>
    embedGraph({ ...evidence, warmStart }, settings, progress),
  );
  const ranker = await stopwatch.time("rank", () => fitRanker(evidence, settings, progress));
  const measured = await stopwatch.time("measure", () =>
    measureVectors({ ...evidence, embedding }, settings.seed),
  );
  return { embedding, ranker, quality: { ...measured, ...validation } };
}
