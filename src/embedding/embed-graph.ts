import { vectorOf, type Embedding } from "../core/embedding.js";
import type { Entities } from "../core/entities.js";
import type { Links, LinkSet } from "../core/links.js";
import { noProgress, type Progress } from "../core/progress.js";
import type { TrainingSettings } from "../core/settings/training.js";
import { linkGroups } from "./link-groups.js";
import { linkWeights } from "./link-weights.js";
import { placeRest } from "./place-rest.js";
import { trainPoints } from "./train-points.js";
import { countLinks } from "./training-job.js";
import { carryOver, linkChange, linkedEntities, type WarmStart } from "./warm-start.js";
import { X } from "./x.js";

export interface GraphToEmbed {
  entities: Entities;
  links: Links;
  linkSet: LinkSet;
  warmStart?: WarmStart;
}

const MAX_EPOCHS = 300;
const STEP_BUDGET = 4e8;

/** Gives every entity of a build a point: those with links by training, and the rest from their evidence. */
export async function embedGraph(
  { entities, links, linkSet, warmStart }: GraphToEmbed,
  settings: TrainingSettings,
  progress: Progress = noProgress,
): Promise<Embedding> {
  const { rank } = settings;
  const linked = linkedEntities(links);
  const trained = Uint32Array.from(linked.keys()).filter((entity) => linked[entity]);
  const points = new Uint32Array(linked.length + 1);
  linked.forEach((isLinked, entity) => (points[entity + 1] = points[entity] + isLinked));
  const embedding = { rank, vectors: new Float32Array(linked.length * rank) };

  let start: Float32Array | undefined;
  let mobility: Float32Array | undefined;
  if (warmStart?.links && warmStart.embedding.rank === rank) {
    const placement = { embedding, placed: new Uint8Array(linked.length) };
    carryOver(placement, warmStart, linked);
    placeRest(placement, entities, linkSet, linked);
    const change = linkChange(links, warmStart);
    mobility = Float32Array.from(trained, (entity) => change[entity]);
    start = new Float32Array(trained.length * rank);
    trained.forEach((entity, point) => start!.set(vectorOf(embedding, entity), point * rank));
  }

  const weights =
    settings.linkWeights === "evidence"
      ? linkWeights(entities, links, linkSet)
      : new Float32Array(links.items.length).fill(1);
  const groups = linkGroups({ entities, links, weights, points }, settings.anchors);
  const epochs =
    settings.epochs ??
    (X.epochs ||
      Math.min(
        MAX_EPOCHS,
        Math.ceil(Math.min(STEP_BUDGET, 1e5 * Math.sqrt(countLinks(groups))) / countLinks(groups)),
      ));
  const options = {
    ...settings,
    epochs,
    hubDamping: X.hub,
    learningRate: settings.learningRate ?? X.lr,
    sharpness: settings.sharpness ?? X.sharp,
    nearbyShare: X.near,
    spareLinked: Boolean(X.spare),
  };
  const result = await trainPoints(
    { pointCount: trained.length, groups, start, mobility },
    options,
    progress,
  );
  trained.forEach((entity, point) => embedding.vectors.set(vectorOf(result, point), entity * rank));
  placeRest({ embedding, placed: linked }, entities, linkSet);
  return embedding;
}
