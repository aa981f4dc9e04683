import { kindRange, type Entities } from "../core/entities.js";
import { HorotoneError } from "../core/errors.js";
import type { Progress } from "../core/progress.js";
import type { RankedKind } from "../core/ranker-model.js";
import type { Band } from "../math/band.js";
import { trainModels, type TrainedModels } from "../ranking/fit-ranker.js";
import { MODELS, type ModelName } from "../ranking/recommender.js";
import { rowOf } from "../core/rows.js";
import { paperSettings, type BuildSettings } from "../core/settings/build.js";
import { seededRandom } from "../math/random.js";
import type { RankerData } from "../ranking/signals/tables.js";
import { groupCount, type Case, type HoldOut } from "../ranking/validation/hold-out.js";
import { CUTOFF } from "../ranking/validation/ndcg.js";
import { relink } from "../ranking/validation/relink.js";
import { topList } from "../ranking/validation/validate.js";
import { scoreGraphEmbedding, type EmbeddingScores } from "./embedding-scores.js";
import { measureLists, type Judged, type Metrics, type Slice } from "./metrics.js";
import { AUDIENCE_BANDS, oneArtistCases } from "./one-artist.js";
import { testSplit } from "./split.js";

export const SLICES = ["all", "topArtists", "otherArtists"] as const;
export type SliceName = (typeof SLICES)[number];

export interface ModelResult extends Record<SliceName, Metrics> {
  model: ModelName | "paper";
  /** nDCG of the tracks for one artist, for each of the evaluation's `audienceBands`. */
  oneArtist: (Band | null)[];
}

export interface Evaluation {
  formatVersion: 2;
  /** The input files, or the active build. */
  source: string;
  cutoff: number;
  split: Pick<HoldOut, "of" | "by" | "kind"> & { groups: number; cases: number };
  models: ModelResult[];
  /** Models that could not be trained on this data, and why. */
  skipped: { model: ModelResult["model"]; reason: string }[];
  /** The least audience of each band of seed artists, and its cases. Empty where the data has no tracks to find. */
  audienceBands: { from: number; cases: number }[];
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
  const byArtist = kind === "Track" ? oneArtistCases(cases, training.entities, audience, random) : [];
  const score = (
    model: ModelResult["model"],
    { graph, recommenders }: TrainedModels,
    name: ModelName,
  ): ModelResult => {
    const judge = (some: Case[]): Judged => {
      const lists = some.map((held, at) => {
        progress(`Scoring ${model}`, at + 1, some.length);
        return topList(recommenders[name]!, graph, kind, held, audience);
      });
      return { cases: some, lists, surprise };
    };
    const judged = judge(cases);
    const [all, topArtists, otherArtists] = SLICES.map((slice) =>
      measureLists(judged, slices[slice], random),
    );
    const oneArtist = byArtist.map((band) => measureLists(judge(band), slices.all, random).ndcg);
    return { model, all, topArtists, otherArtists, oneArtist };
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
    formatVersion: 2,
    source,
    cutoff: CUTOFF,
    split: { of, by, kind, groups: groupCount(split), cases: cases.length },
    models,
    skipped,
    audienceBands: byArtist.map(({ length }, band) => ({ from: AUDIENCE_BANDS[band], cases: length })),
    embedding: await scoreGraphEmbedding(trained.evidence, trained.graph.data.embedding, settings, progress),
  };
}
