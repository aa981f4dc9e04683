import type { BuildRecord, Snapshot } from "../../core/build.js";
import { findEntity, kindOf, type Entities, type Registry } from "../../core/entities.js";
import { refText } from "../../core/kinds.js";
import type { Links } from "../../core/links.js";
import type { BuildSettings } from "../../core/settings/build.js";
import { trainingSettings } from "../../core/settings/training.js";
import type { BuildReader } from "../../core/store.js";
import { linkedEntities } from "../../embedding/evidence.js";
import { snapshotIfWhole } from "./whole-snapshot.js";
import type { WarmStart } from "../../embedding/warm-start.js";

/** A user who changes one of these asks for different vectors. */
const RECIPE = [
  "preset",
  "minSeedListeners",
  ...trainingSettings.omit({ threads: true }).keyof().options,
] as const;
const DEFAULT_SEED = trainingSettings.parse({}).seed;
/** New points set out from the old ones that they are tied to. With fewer old ones than this, they start in a heap. */
const MIN_KNOWN_SHARE = 0.5;

function followsRecipe({ origin, settings: before }: BuildRecord, settings: BuildSettings): boolean {
  // `train` moves the seed on, and its vectors should outlive a rebuild that asks for no seed of its own.
  const keepsSeed = origin === "train" && settings.seed === DEFAULT_SEED;
  return RECIPE.every((key) => before[key] === settings[key] || (key === "seed" && keepsSeed));
}

/** For each entity, its index among the `old` ones, or -1. One that kept its key wins over one merged into it. */
function oldIndexes(old: Entities, entities: Entities, registry: Registry): Int32Array {
  const from = new Int32Array(entities.keys.length).fill(-1);
  old.keys.forEach((key, point) => {
    const kind = kindOf(old, point);
    const same = findEntity(entities, { kind, key });
    const entity = same ?? findEntity(entities, { kind, key: registry.get(refText({ kind, key })) ?? key });
    if (entity !== undefined && (same !== undefined || from[entity] < 0)) from[entity] = point;
  });
  return from;
}

/** The share of the entities to be trained that were trained before. */
function knownShare(links: Links, { from, links: old }: WarmStart): number {
  const [linked, wasLinked] = [links, old].map(linkedEntities);
  const trained = from.filter((_, entity) => linked[entity]);
  return trained.filter((before) => wasLinked[before]).length / trained.length;
}

/** What a new build takes over from `baseline`, so that unchanged data keeps its recommendations. */
export async function readWarmStart(
  store: BuildReader,
  baseline: BuildRecord,
  { entities, links, registry }: Pick<Snapshot, "entities" | "links" | "registry">,
  settings: BuildSettings,
): Promise<WarmStart | undefined> {
  if (!settings.warmStart || !followsRecipe(baseline, settings)) return undefined;
  const old = await snapshotIfWhole(store, baseline.id);
  if (!old) return undefined;
  const from = oldIndexes(old.entities, entities, registry);
  const points = { embedding: old.embedding, from, links: old.links, plays: old.entities.plays };
  return knownShare(links, points) >= MIN_KNOWN_SHARE ? points : undefined;
}
