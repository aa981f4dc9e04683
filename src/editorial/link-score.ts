import { cached } from "../core/cached.js";
import { kindRange } from "../core/entities.js";
import type { Graph, GraphData } from "../graph/graph.js";
import type { Kind } from "../core/kinds.js";
import type { AddedLink } from "../graph/overlay.js";

/** The score of a catalogue link, and of a link with no siblings to be measured against. */
const LONE_SCORE = 1;

const linksByParent = new WeakMap<GraphData["links"], Map<string, Uint32Array>>();

/** Where the build's links from `parent` to entities of one kind stand in `links.items`, best first. */
function linkPositions({ data, builtCount }: Graph, parent: number, kind: Kind): Uint32Array {
  if (parent >= builtCount) return new Uint32Array();
  const { offsets, items } = data.links;
  return cached(
    cached(linksByParent, data.links, () => new Map()),
    `${parent} ${kind}`,
    () => {
      const { start, end } = kindRange(data.entities, kind);
      const positions: number[] = [];
      for (let at = offsets[parent]; at < offsets[parent + 1]; at++) {
        if (items[at] >= start && items[at] < end) positions.push(at);
      }
      return Uint32Array.from(positions);
    },
  );
}

/**
 * A link that outranks the share `strength` of the parent's own links to that kind. Spin rates, completion rates
 * and sums have different scales, so a place among siblings is the one measure that suits them all.
 */
export function linkWithStrength(graph: Graph, parent: number, child: number, strength: number): AddedLink {
  const siblings = linkPositions(graph, parent, graph.kind(child));
  if (siblings.length === 0) return { entity: child, strength, score: LONE_SCORE };
  const rival = siblings[Math.round((1 - strength) * (siblings.length - 1))];
  return { entity: child, strength, score: graph.data.links.scores[rival] };
}
