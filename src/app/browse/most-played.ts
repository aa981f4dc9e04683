import { kindRange } from "../../core/entities.js";
import type { Graph } from "../../core/graph.js";
import type { Kind } from "../../core/kinds.js";
import type { ScoredEntity } from "../../core/overlay.js";
import { Leaders } from "./leaders.js";

/** The entities of one kind by plays, ties in index order, without those that are blocked. */
export function mostPlayed(
  graph: Graph,
  kind: Kind,
  { limit, after }: { limit: number; after?: { value: number; entity: number } },
): ScoredEntity[] {
  const leaders = new Leaders(limit);
  const offer = (entity: number, plays: number): void => {
    if (plays < leaders.floor || (after && (after.value - plays || entity - after.entity) <= 0)) return;
    if (!graph.isBlocked(entity)) leaders.offer(entity, plays);
  };
  const { start, end } = kindRange(graph.data.entities, kind);
  for (let entity = start; entity < end; entity++) offer(entity, graph.plays(entity));
  for (let entity = graph.builtCount; entity < graph.count; entity++) {
    if (graph.kind(entity) === kind) offer(entity, graph.plays(entity));
  }
  return leaders.ranked;
}
