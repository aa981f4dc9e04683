import { TopK, type ScoredEntity } from "../math/top-k.js";
import { isBlocked } from "./blocks.js";
import type { Graph } from "./graph.js";
import type { Kind } from "../core/kinds.js";

/** The entities of one kind by plays, ties in index order, without those that are blocked. */
export function mostPlayed(
  graph: Graph,
  kind: Kind,
  { limit, after }: { limit: number; after?: { value: number; entity: number } },
): ScoredEntity[] {
  const found = new TopK(limit);
  graph.eachOfKind(kind, (entity) => {
    const plays = graph.plays(entity);
    if (plays < found.floor || (after && (after.value - plays || entity - after.entity) <= 0)) return;
    if (!isBlocked(graph, entity)) found.offer(entity, plays);
  });
  return found.best();
}
