import type { BuildQuality } from "../../core/build.js";
import { HorotoneError } from "../../core/errors.js";
import type { Progress } from "../../core/progress.js";
import type { RankedKind } from "../../core/ranker-model.js";
import type { BuildSettings } from "../../core/settings/build.js";
import { embedGraph } from "../../embedding/embed-graph.js";
import type { Graph } from "../../graph/graph.js";
import { stackRows } from "../../links/stack-rows.js";
import { sum } from "../../math/arrays.js";
import { seededRandom } from "../../math/random.js";
import { trainModels } from "../fit-ranker.js";
import type { Recommender } from "../recommender.js";
import type { RankerData } from "../signals/tables.js";
import { groupCount, holdOutListeners, holdOutStations, type Case, type HoldOut } from "./hold-out.js";
import { CUTOFF, ndcg } from "./ndcg.js";
import { relink } from "./relink.js";

export type Validation = Pick<BuildQuality, "validationNdcg" | "validationMethod">;

const MAX_CASES = 500;
const MAX_PLAYS = 3_000_000;
/** With fewer listeners or stations than this, the figure would be mostly noise. */
const MIN_GROUPS = { listeners: 50, stations: 10 };
/** Vectors are trained a second time, without the hidden plays, only for builds of up to this many links. */
const MAX_LINKS_TO_RETRAIN = 1_000_000;
/** That training is short, since it only has to tell a sound build from a broken one. */
const EPOCHS = 20;
const NOT_MEASURED = { validationNdcg: null, validationMethod: null };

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

/** Every few listeners, where they have more than `MAX_PLAYS` in all. */
function sampled(data: RankerData): RankerData {
  const { offsets, items } = data.listeners;
  const stride = Math.ceil(items.length / MAX_PLAYS);
  if (stride <= 1) return data;
  const keys = data.listeners.keys.filter((_, listener) => listener % stride === 0);
  const rows = keys.map((_, parent) => {
    const own = (column: Uint32Array): Uint32Array =>
      column.subarray(offsets[parent * stride], offsets[parent * stride + 1]);
    return {
      parent,
      items: own(items),
      plays: own(data.listeners.plays),
      lastPlayedAt: own(data.listeners.lastPlayedAt),
    };
  });
  const types = { items: Uint32Array, plays: Uint32Array, lastPlayedAt: Uint32Array };
  return { ...data, listeners: { keys, ...stackRows(rows, keys.length, types) } };
}

function chooseHoldOut(data: RankerData, seed: number): HoldOut | undefined {
  const terms = { maxCases: MAX_CASES, random: seededRandom(seed) };
  for (const holdOut of [holdOutListeners, holdOutStations]) {
    const split = holdOut(data, terms);
    if (groupCount(split) >= MIN_GROUPS[split.of]) return split;
  }
  return undefined;
}

/** Hides part of a build's plays, fits the models to the rest, and scores the lists that they serve. */
export async function validate(
  data: RankerData,
  linkCount: number,
  settings: BuildSettings,
  progress: Progress,
): Promise<Validation> {
  const split = settings.preset === "paper" ? undefined : chooseHoldOut(sampled(data), settings.seed);
  if (!split) return NOT_MEASURED;
  const model = linkCount > MAX_LINKS_TO_RETRAIN ? "evidence" : "default";
  const noVectors: typeof embedGraph = async ({ audience }, { rank }) => ({
    rank,
    vectors: new Float32Array(rank * audience.length),
  });
  try {
    const { graph, ranker, recommenders } = await trainModels(
      relink(split.rest, settings),
      { ...settings, cmfRank: 0, epochs: Math.min(EPOCHS, settings.epochs ?? EPOCHS) },
      (_, done, total) => progress("Validating", done, total),
      model === "default" ? embedGraph : noVectors,
    );
    const scores = split.cases.map((held) =>
      ndcg(topList(recommenders[model]!, graph, split.kind, held, ranker.tables.audience), held.relevant),
    );
    const hidden =
      split.of === "stations" ? "whole stations" : `listeners' ${split.kind.toLowerCase()}s, by ${split.by}`;
    return {
      validationNdcg: sum(scores) / scores.length,
      validationMethod: `the ${model} model, on ${hidden}`,
    };
  } catch (error) {
    if (error instanceof HorotoneError && error.code === "NO_LINKS") return NOT_MEASURED;
    throw error;
  }
}
