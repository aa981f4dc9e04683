import type { Embedding } from "../core/embedding.js";
import { kindRange } from "../core/entities.js";
import type { Graph, GraphData } from "../core/graph.js";
import { KINDS, type Kind } from "../core/kinds.js";
import { distance, type Point } from "../math/ball.js";
import { BallIndex, nearestFirst } from "../math/ball-index.js";

export interface NearEntity {
  entity: number;
  distance: number;
}

export interface NearestQuery {
  kind: Kind;
  limit: number;
  /** Applied before the limit. It must not call `nearest`. */
  accept?: (entity: number) => boolean;
  /** The last entity of the page before. */
  after?: NearEntity;
}

const indexes = new WeakMap<Embedding, Partial<Record<Kind, BallIndex>>>();

/** The index of one kind, whose points are numbered from that kind's first entity. */
function indexOf({ entities, embedding }: GraphData, kind: Kind): BallIndex {
  if (!indexes.has(embedding)) indexes.set(embedding, {});
  const { start, end } = kindRange(entities, kind);
  const { rank, vectors } = embedding;
  return (indexes.get(embedding)![kind] ??= new BallIndex({
    rank,
    vectors: vectors.subarray(start * rank, end * rank),
  }));
}

/** Builds every index now, so that no request waits for one. */
export function warmIndexes(graph: Graph): void {
  for (const kind of KINDS) indexOf(graph.data, kind);
}

/** The entities of a kind nearest to a point, provisional ones included: exact, with ties in index order. */
export function nearest(
  graph: Graph,
  query: Point,
  { kind, limit, accept, after }: NearestQuery,
): NearEntity[] {
  const { start } = kindRange(graph.data.entities, kind);
  const last = after && { point: after.entity - start, distance: after.distance };
  const found = indexOf(graph.data, kind).nearest(query, {
    limit,
    accept: accept && ((point) => accept(start + point)),
    after: last,
  });
  graph.overlay.provisional.forEach((added, at) => {
    const entity = graph.builtCount + at;
    if (added.kind !== kind || (accept && !accept(entity))) return;
    const neighbour = { point: entity - start, distance: distance(query, added.vector) };
    if (!last || nearestFirst(neighbour, last) > 0) found.push(neighbour);
  });
  return found
    .sort(nearestFirst)
    .slice(0, limit)
    .map(({ point, distance }) => ({ entity: start + point, distance }));
}
