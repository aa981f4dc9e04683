import type { BuildRecord, Snapshot } from "../core/build.js";
import type { Embedding } from "../core/embedding.js";
import { findEntity, kindOf } from "../core/entities.js";
import { refText } from "../core/kinds.js";
import type { Links } from "../core/links.js";
import type { RankerModel } from "../core/ranker-model.js";
import type { BuildSettings } from "../core/settings/build.js";
import { trainingSettings } from "../core/settings/training.js";
import type { BuildReader } from "../core/store.js";

export interface WarmStart {
  /** `from` gives each new entity's point in `embedding`, or -1. */
  points: { embedding: Embedding; from: Int32Array; links: Links };
  ranker: RankerModel;
}

/** A user who changes one of these asks for different vectors. */
const RECIPE = ["preset", ...trainingSettings.omit({ threads: true }).keyof().options] as const;

/** What a new build takes over from `baseline`, so that unchanged data keeps its recommendations. */
export async function readWarmStart(
  store: BuildReader,
  baseline: BuildRecord,
  { entities, registry, settings }: Pick<Snapshot, "entities" | "registry"> & { settings: BuildSettings },
): Promise<WarmStart | undefined> {
  const compatible = RECIPE.every((key) => baseline.settings[key] === settings[key]);
  if (!settings.warmStart || !compatible) return undefined;
  const old = await store.readSnapshot(baseline.id);
  const from = new Int32Array(entities.keys.length).fill(-1);
  old.entities.keys.forEach((key, point) => {
    const kind = kindOf(old.entities, point);
    const same = findEntity(entities, { kind, key });
    const entity = same ?? findEntity(entities, { kind, key: registry.get(refText({ kind, key })) ?? key });
    if (entity !== undefined && (same !== undefined || from[entity] < 0)) from[entity] = point;
  });
  return { points: { embedding: old.embedding, from, links: old.links }, ranker: old.ranker };
}
