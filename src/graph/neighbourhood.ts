import type { Graph } from "./graph.js";
import type { Kind } from "../core/kinds.js";
import { leadsToBlocked, linkList, linksFrom, type Link } from "./links.js";
import { mostPlayed } from "./most-played.js";
import { neighboursOf } from "./space.js";

/** Each kind's share of the places that are still free when its turn comes. */
const SHARES: Record<"overview" | "around", [Kind, number][]> = {
  overview: [
    ["Format", 0.06],
    ["Genre", 0.1],
    ["Station", 0.25],
    ["Artist", 1],
    ["Track", 1],
  ],
  around: [
    ["Format", 0.02],
    ["Genre", 0.03],
    ["Station", 0.08],
    ["Artist", 0.4],
    ["Track", 1],
  ],
};
const LINKED_SHARES = { parents: 0.05, children: 0.14 };
const PARENTS_DRAWN = 3;

/** What a map shows at once: the surroundings of one entity, or an overview, and the best links among them. */
export function neighbourhood(
  graph: Graph,
  centre: number | undefined,
  size: number,
): { entities: number[]; links: Link[] } {
  const shown = new Set<number>();
  if (centre !== undefined) {
    shown.add(centre);
    for (const direction of ["parents", "children"] as const) {
      const limit = Math.floor(size * LINKED_SHARES[direction]);
      for (const { parent, child } of linksFrom(graph, centre, direction, { limit }))
        shown.add(parent).add(child);
    }
  }
  for (const [kind, share] of SHARES[centre === undefined ? "overview" : "around"]) {
    const limit = Math.round((size - shown.size) * share);
    if (limit === 0) continue;
    const found =
      centre === undefined
        ? mostPlayed(graph, kind, { limit })
        : neighboursOf(graph, centre, { kind, limit, accept: (entity) => !shown.has(entity) });
    for (const { entity } of found) shown.add(entity);
  }
  return { entities: [...shown], links: linksAmong(graph, shown, centre) };
}

/** Every link of the centre, and for each other entity those from its best few parents. */
function linksAmong(graph: Graph, shown: Set<number>, centre: number | undefined): Link[] {
  const byChild = new Map([...shown].map((entity) => [entity, [] as Link[]]));
  // Lists of children are stored best first, whereas a popular entity's parents would have to be sorted.
  for (const parent of shown) {
    const { entities, scores } = linkList(graph, parent, "children");
    entities.forEach((child, at) => {
      if (shown.has(child) && !leadsToBlocked(graph, parent, "children", child)) {
        byChild.get(child)!.push({ parent, child, score: scores[at] });
      }
    });
  }
  return [...byChild.values()].flatMap((links) =>
    links
      .sort((a, b) => b.score - a.score || a.parent - b.parent)
      .filter(({ parent, child }, place) => place < PARENTS_DRAWN || parent === centre || child === centre),
  );
}
