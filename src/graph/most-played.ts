import { TopK, type ScoredEntity } from "../math/top-k.js";
import type { Graph } from "./graph.js";
import type { Kind } from "../core/kinds.js";
import { eachOfKind } from "./each-of-kind.js";

/** The entities of one kind by plays, ties in index order, without those that are blocked. */
export function mostPlayed(
  graph: Graph,
  kind: Kind,
  { limit, after }: { limit: number; after?: { value: number; entity: number } },
): ScoredEntity[] {
  const leaders = new TopK(limit);
  eachOfKind(graph, kind, (entity) => {
    const plays = graph.plays(entity);
    if (plays < leaders.floor || (after && (after.value - plays || entity - after.entity) <= 0)) return;
    if (!graph.isBlocked(entity)) leaders.offer(entity, plays);
  });
  return leaders.best();
}
