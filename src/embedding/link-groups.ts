import { kindRange, type Entities } from "../core/entities.js";
import { LINK_KINDS, type Kind } from "../core/kinds.js";
import type { Links } from "../core/links.js";
import type { TrainingSettings } from "../core/settings/training.js";
import type { LinkGroup } from "./trainer-options.js";
import { X } from "./x.js";

interface WeightedLinks {
  entities: Entities;
  links: Links;
  /** Aligned with `links.items`. */
  weights: Float32Array;
  /** For each entity and one past the last, how many before it are trained. That is a trained entity's point. */
  points: Uint32Array;
}

/**
 * What the trainer sees of a build. Anchored at the parent, a link is contrasted with others of the child's kind,
 * which teaches what to recommend. Anchored at the child, it is contrasted with everything, which drives children
 * outwards and so gives the hierarchy.
 */
export function linkGroups(
  { entities, links, weights, points }: WeightedLinks,
  anchors: TrainingSettings["anchors"],
): LinkGroup[] {
  const poolOf = (kind: Kind): LinkGroup["pool"] => {
    const { start, end } = kindRange(entities, kind);
    return { start: points[start], end: points[end] };
  };
  return Object.values(LINK_KINDS).flatMap((kind) => {
    const [from, to] = [kindRange(entities, kind.parent), kindRange(entities, kind.child)];
    const most = links.offsets[from.end] - links.offsets[from.start];
    const [parents, children, own] = [new Uint32Array(most), new Uint32Array(most), new Float32Array(most)];
    let count = 0;
    for (let parent = from.start; parent < from.end; parent++) {
      for (let at = links.offsets[parent]; at < links.offsets[parent + 1]; at++) {
        if (links.items[at] < to.start || links.items[at] >= to.end) continue;
        parents[count] = points[parent];
        children[count] = points[links.items[at]];
        own[count++] = weights[at];
      }
    }
    if (count === 0) return [];
    const down = {
      anchors: parents.subarray(0, count),
      targets: children.subarray(0, count),
      weights: own.subarray(0, count),
      pool: X.downPool ? poolOf(kind.child) : undefined,
    };
    const up = {
      anchors: down.targets,
      targets: down.anchors,
      weights: down.weights.map((weight) => weight * X.up),
      pool: X.upPool ? poolOf(kind.parent) : undefined,
    };
    return { parent: [down], child: [up], both: [down, up] }[anchors];
  });
}
