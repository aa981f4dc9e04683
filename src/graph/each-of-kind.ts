import { kindRange } from "../core/entities.js";
import type { Graph } from "./graph.js";
import type { Kind } from "../core/kinds.js";

/** Visits the entities of a kind in index order, provisional ones included. */
export function eachOfKind(graph: Graph, kind: Kind, visit: (entity: number) => void): void {
  const { start, end } = kindRange(graph.data.entities, kind);
  for (let entity = start; entity < end; entity++) visit(entity);
  for (let entity = graph.builtCount; entity < graph.count; entity++) {
    if (graph.kind(entity) === kind) visit(entity);
  }
}
