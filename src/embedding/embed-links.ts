import { vectorOf } from "../core/embedding.js";
import { type Progress } from "../core/progress.js";
import type { TrainingSettings } from "../core/settings/training.js";
import { indexes } from "../math/arrays.js";
import { linkedEntities, type Evidence } from "./evidence.js";
import { linkGroups } from "./link-groups.js";
import type { Placement } from "./place-rest.js";
import { trainPoints } from "./train-points.js";
import type { TrainerOptions } from "./trainer-options.js";
import { countLinks } from "./training-job.js";
import { resume, type WarmStart } from "./warm-start.js";

const MAX_EPOCHS = 50;
/** A run takes this many steps times the root of its links, so that a large graph costs less for each link. */
const STEP_SCALE = 80_000;
const LEARNING_RATE = 0.7;
const HUB_DAMPING = 0.4;

/**
 * Recommending differs from reconstructing. A parent's other children do serve as negatives, so that its distances
 * come to follow its weights, and siblings are not sought out as negatives, since they belong together.
 */
function optionsFor(settings: TrainingSettings, linkCount: number): TrainerOptions {
  return {
    ...settings,
    loss: settings.loss === "triplet" ? "triplet" : "softmax",
    epochs: settings.epochs ?? Math.min(MAX_EPOCHS, Math.ceil(STEP_SCALE / Math.sqrt(linkCount))),
    learningRate: settings.learningRate ?? LEARNING_RATE,
    spareLinked: settings.linkWeights === "equal",
    nearbyShare: 0,
    hubDamping: HUB_DAMPING,
  };
}

/** Trains the entities that have links, on those links alone, as the paper does. */
export async function embedLinks(
  evidence: Evidence,
  warmStart: WarmStart | undefined,
  settings: TrainingSettings,
  progress: Progress,
): Promise<Placement> {
  const { rank } = settings;
  const linked = linkedEntities(evidence.links);
  const trained = indexes(0, linked.length).filter((entity) => linked[entity]);
  const points = new Uint32Array(linked.length + 1);
  linked.forEach((isLinked, entity) => (points[entity + 1] = points[entity] + isLinked));

  const groups = linkGroups(evidence, points, settings);
  const resumed = warmStart && resume(evidence, warmStart, trained);
  const result = await trainPoints(
    { pointCount: trained.length, groups, ...resumed },
    optionsFor(settings, countLinks(groups)),
    progress,
  );

  const embedding = { rank, vectors: new Float32Array(linked.length * rank) };
  trained.forEach((entity, point) => embedding.vectors.set(vectorOf(result, point), entity * rank));
  return { embedding, placed: linked };
}
