import { cached } from "../core/cached.js";
import type { Embedding } from "../core/embedding.js";
import { kindRange } from "../core/entities.js";
import type { Graph, GraphData } from "./graph.js";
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

type Points = Pick<GraphData, "entities" | "embedding">;

const indexes = new WeakMap<Embedding, Map<Kind, BallIndex>>();

/** The points of one kind, numbered from its first entity. */
export function pointsOfKind({ entities, embedding: { rank, vectors } }: Points, kind: Kind): Embedding {
  const { start, end } = kindRange(entities, kind);
  return { rank, vectors: vectors.subarray(start * rank, end * rank) };
}

function indexOf(points: Points, kind: Kind): BallIndex {
  const byKind = cached(indexes, points.embedding, () => new Map());
  return cached(byKind, kind, () => new BallIndex(pointsOfKind(points, kind)));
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
