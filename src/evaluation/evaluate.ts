import { kindRange, type Entities } from "../core/entities.js";
import { HorotoneError } from "../core/errors.js";
import type { Progress } from "../core/progress.js";
import type { RankedKind, RankerWeights } from "../core/ranker-model.js";
import { MODELS, type ModelName } from "../ranking/recommender.js";
import { rowOf } from "../core/rows.js";
import { paperSettings, type BuildSettings } from "../core/settings/build.js";
import { seededRandom } from "../math/random.js";
import type { RankerData } from "../ranking/signals/tables.js";
import { groupCount, type HoldOut } from "../ranking/tuning/hold-out.js";
import { CUTOFF } from "../ranking/tuning/ndcg.js";
import { relink } from "../ranking/tuning/relink.js";
import { scoreGraphEmbedding, type EmbeddingScores } from "./embedding-scores.js";
import { measureLists, type Metrics, type Slice } from "./metrics.js";
import { testSplit } from "./split.js";
import { topList, trainModels, type TrainedModels } from "./train.js";

export const SLICES = ["all", "topArtists", "otherArtists"] as const;
export type SliceName = (typeof SLICES)[number];

export interface ModelResult extends Record<SliceName, Metrics> {
  model: ModelName | "paper";
}

export interface Evaluation {
  formatVersion: 1;
  /** The input files, or the active build. */
  source: string;
  cutoff: number;
  split: Pick<HoldOut, "of" | "by" | "kind"> & { groups: number; cases: number };
  models: ModelResult[];
  /** Models that could not be trained on this data, and why. */
  skipped: { model: ModelResult["model"]; reason: string }[];
  /** What validation chose for the default model, inside the training part. */
  weights: RankerWeights;
  embedding: EmbeddingScores;
}

const MAX_CASES = 3000;
const TOP_ARTIST_SHARE = 0.1;

/** A track belongs with its lead artist. Artists are ordered by `audience`, and those with none do not count towards the tenth. */
export function slicesOf(
  entities: Entities,
  audience: Float32Array,
  kind: RankedKind,
): Record<SliceName, Slice> {
  const ofKind = (name: RankedKind): number[] => {
    const { start, end } = kindRange(entities, name);
    return Array.from({ length: end - start }, (_, at) => start + at);
  };
  const played = ofKind("Artist")
    .filter((artist) => audience[artist] > 0)
    .sort((a, b) => audience[b] - audience[a]);
  const top = new Set(played.slice(0, Math.ceil(TOP_ARTIST_SHARE * played.length)));
  const isTop = (entity: number): boolean =>
    top.has(kind === "Track" ? rowOf(entities.performers, entity)[0] : entity);
  const slice = (has: Slice["has"]): Slice => ({ has, size: ofKind(kind).filter(has).length });
  return {
    all: slice(() => true),
    topArtists: slice(isTop),
    otherArtists: slice((entity) => !isTop(entity)),
  };
}

/** Hides part of the data, trains every model on the rest as a build would, and scores them on what was hidden. */
export async function evaluate(
  { source, observations }: { source: string; observations: RankerData },
  settings: BuildSettings,
  progress: Progress,
): Promise<Evaluation> {
  // Not the seed of the validation split inside training, so that the two pick different listeners.
  const random = seededRandom(settings.seed + 1);
  const split = testSplit(observations, { maxCases: MAX_CASES, random });
  const { cases, kind, of, by } = split;
  const training = relink(split.rest, settings);
  const trained = await trainModels(training, settings, progress);

  const { audience } = trained.ranker.tables;
  const { start, end } = kindRange(training.entities, kind);
  const total = audience.subarray(start, end).reduce((sum, count) => sum + count + 1, 0);
  const surprise = (entity: number): number => -Math.log2((audience[entity] + 1) / total);
  const slices = slicesOf(training.entities, audience, kind);
  const score = (
    model: ModelResult["model"],
    { graph, recommenders }: TrainedModels,
    name: ModelName,
  ): ModelResult => {
    const lists = cases.map((held, at) => {
      progress(`Scoring ${model}`, at + 1, cases.length);
      return topList(recommenders[name]!, graph, kind, held, audience);
    });
    const [all, topArtists, otherArtists] = SLICES.map((slice) =>
      measureLists({ cases, lists, surprise }, slices[slice], random),
    );
    return { model, all, topArtists, otherArtists };
  };

  const models = MODELS.filter((name) => trained.recommenders[name]).map((name) =>
    score(name, trained, name),
  );
  const skipped: Evaluation["skipped"] = trained.ranker.cmf
    ? []
    : [{ model: "cmf", reason: "--cmf-rank is 0." }];
  try {
    const paper = { ...settings, ...paperSettings, cmfRank: 0 };
    models.push(score("paper", await trainModels(relink(split.rest, paper), paper, progress), "default"));
  } catch (error) {
    if (!(error instanceof HorotoneError && error.code === "NO_LINKS")) throw error;
    skipped.push({ model: "paper", reason: error.message });
  }
  return {
    formatVersion: 1,
    source,
    cutoff: CUTOFF,
    split: { of, by, kind, groups: groupCount(split), cases: cases.length },
    models,
    skipped,
    weights: trained.ranker.weights[kind],
    embedding: await scoreGraphEmbedding(trained.graph, training.linkSet, settings, progress),
  };
}
