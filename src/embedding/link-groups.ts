import { kindRange } from "../core/entities.js";
import { LINK_KINDS, type Kind } from "../core/kinds.js";
import { rowOf } from "../core/rows.js";
import type { TrainingSettings } from "../core/settings/training.js";
import type { Evidence } from "./evidence.js";
import { linkWeights } from "./link-weights.js";
import type { LinkGroup } from "./trainer-options.js";

/** Links between points, anchored at the parent. */
type Downward = Required<Omit<LinkGroup, "pool">>;

/** A link is drawn from its child's end this often, relative to its parent's. */
const UPWARD_SHARE = 0.5;
/** The tie from an artist to a track that they perform weighs this share of all the links to that track. */
const CREDIT_SHARE = 0.5;

/** Collects up to `most` links that `list` passes to `add`. */
function collect(
  most: number,
  points: Uint32Array,
  list: (add: (parent: number, child: number, weight: number) => void) => void,
): Downward {
  const [anchors, targets, weights] = [new Uint32Array(most), new Uint32Array(most), new Float32Array(most)];
  let count = 0;
  list((parent, child, weight) => {
    anchors[count] = points[parent];
    targets[count] = points[child];
    weights[count++] = weight;
  });
  return {
    anchors: anchors.subarray(0, count),
    targets: targets.subarray(0, count),
    weights: weights.subarray(0, count),
  };
}

export function linksBetween(
  { entities, links }: Evidence,
  points: Uint32Array,
  weights: Float32Array,
  kinds: { parent: Kind; child: Kind },
): Downward {
  const { offsets, items } = links;
  const [parents, children] = [kindRange(entities, kinds.parent), kindRange(entities, kinds.child)];
  return collect(offsets[parents.end] - offsets[parents.start], points, (add) => {
    for (let parent = parents.start; parent < parents.end; parent++) {
      for (let at = offsets[parent]; at < offsets[parent + 1]; at++) {
        if (items[at] >= children.start && items[at] < children.end) add(parent, items[at], weights[at]);
      }
    }
  });
}

/** Who performs a track is none of the six links, but radio alone gives no other tie between an artist and a track. */
function credits({ entities, links }: Evidence, points: Uint32Array, weights: Float32Array): Downward {
  const totals = new Float64Array(entities.keys.length);
  links.items.forEach((child, at) => (totals[child] += weights[at]));
  return collect(entities.performers.items.length, points, (add) =>
    totals.forEach((total, track) => {
      for (const artist of total > 0 ? rowOf(entities.performers, track) : []) {
        if (points[artist + 1] > points[artist]) add(artist, track, CREDIT_SHARE * total);
      }
    }),
  );
}

/**
 * What the trainer sees of a build. `points[e]` counts the trained entities before `e`, and so is its point.
 *
 * Anchored at the parent, a link is contrasted with others of the child's kind, which teaches what to recommend.
 * Anchored at the child, it is contrasted with everything, which drives children outwards and gives the hierarchy.
 */
export function linkGroups(
  evidence: Evidence,
  points: Uint32Array,
  settings: Pick<TrainingSettings, "anchors" | "linkWeights">,
): LinkGroup[] {
  const weighted = settings.linkWeights === "evidence";
  const weights = weighted ? linkWeights(evidence) : new Float32Array(evidence.links.items.length).fill(1);
  const poolOf = (kind: Kind): LinkGroup["pool"] => {
    const { start, end } = kindRange(evidence.entities, kind);
    return { start: points[start], end: points[end] };
  };
  const groups = Object.values(LINK_KINDS).flatMap((kinds): LinkGroup[] => {
    const links = linksBetween(evidence, points, weights, kinds);
    const down = { ...links, pool: poolOf(kinds.child) };
    const up = {
      anchors: links.targets,
      targets: links.anchors,
      weights: links.weights.map((weight) => UPWARD_SHARE * weight),
    };
    if (settings.anchors !== "both") return [settings.anchors === "parent" ? down : up];
    // Contrasting a seed artist with everything would push the tracks of its station away from one another.
    return [down, kinds.parent === "Artist" ? { ...up, pool: poolOf("Artist") } : up];
  });
  if (settings.anchors !== "child")
    groups.push({ ...credits(evidence, points, weights), pool: poolOf("Track") });
  return groups.filter(({ anchors }) => anchors.length > 0);
}
