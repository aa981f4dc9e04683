import { vectorOf } from "../../core/embedding.js";
import type { Progress } from "../../core/progress.js";
import type { TrainingSettings } from "../../core/settings/training.js";
import { sum } from "../../math/arrays.js";
import type { Evidence } from "../evidence.js";
import { linkWeights } from "../link-weights.js";
import { isOrphan, type Placement } from "../place-rest.js";
import { linkChange, type WarmStart } from "../warm-start.js";
import { syllabus } from "./syllabus.js";
import { trainMixture, type MixtureGraph } from "./train.js";

export const MIXTURE_SHARPNESS = 4;
const NEGATIVES = 256;
const LEARNING_RATE = 1;
const MAX_EPOCHS = 200;
/** A run takes this many steps times the root of an epoch's, so that a large build costs less for each play. */
const STEP_SCALE = 4000;
const MAX_STEPS = 1_000_000;
/** A point that a whole run meets less often than this is placed by its ties instead. */
const MIN_MEETINGS = 4;

/**
 * An entity keeps its point, and moves in proportion to the change in its links or its plays, so unchanged data gives
 * unchanged vectors. A new one moves freely.
 */
function resume(
  { entities, links }: Evidence,
  warm: WarmStart,
): Required<Pick<MixtureGraph, "start" | "mobility">> {
  const { rank } = warm.embedding;
  const start = { rank, vectors: new Float32Array(warm.from.length * rank) };
  const mobility = linkChange(links, warm).map((change, entity) => {
    const before = warm.from[entity];
    if (before < 0 || isOrphan(vectorOf(warm.embedding, before))) return 1;
    start.vectors.set(vectorOf(warm.embedding, before), entity * rank);
    const plays = [entities.plays[entity], warm.plays[before]];
    return Math.max(change, Math.abs(plays[0] - plays[1]) / Math.max(1, ...plays));
  });
  return { start, mobility };
}

/** Trains a build's points under the mixture loss, on its baskets and its links together. */
export async function embedBaskets(
  evidence: Evidence,
  warm: WarmStart | undefined,
  settings: TrainingSettings,
  progress: Progress,
): Promise<Placement> {
  const { negatives = NEGATIVES, sharpness = MIXTURE_SHARPNESS, learningRate = LEARNING_RATE } = settings;
  const weights =
    settings.linkWeights === "evidence"
      ? linkWeights(evidence)
      : new Float32Array(evidence.links.items.length).fill(1);
  const { meetings, ...graph } = syllabus(evidence, weights, sharpness);
  const epochSteps = sum(graph.lessons.map(({ steps }) => steps));
  const epochs =
    settings.epochs ?? Math.min(MAX_EPOCHS, STEP_SCALE / Math.sqrt(epochSteps), MAX_STEPS / epochSteps);
  // A track is an offset from its artist, so it has a place as soon as she has.
  const placed = Uint8Array.from(graph.bases, (base, entity) =>
    Number(epochs * meetings[base < 0 ? entity : base] >= MIN_MEETINGS),
  );
  if (epochSteps === 0)
    return {
      embedding: { rank: settings.rank, vectors: new Float32Array(settings.rank * placed.length) },
      placed,
    };
  const resumed = warm && resume(evidence, warm);
  const isUnchanged = resumed?.mobility.every((mobility, entity) => mobility === 0 || !placed[entity]);
  const recipe = { ...settings, negatives, sharpness, learningRate, steps: epochs * epochSteps };
  const embedding = isUnchanged
    ? resumed!.start
    : await trainMixture({ ...graph, ...resumed }, recipe, progress);
  placed.forEach((isPlaced, entity) => isPlaced || vectorOf(embedding, entity).fill(0));
  return { embedding, placed };
}
