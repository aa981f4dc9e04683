import { cached } from "../core/cached.js";
import type { Embedding } from "../core/embedding.js";
import { kindRange } from "../core/entities.js";
import type { Graph, GraphData } from "./graph.js";
import type { Kind } from "../core/kinds.js";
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

/** The points of one kind, numbered from its first entity. */
export function pointsOfKind({ entities, embedding: { rank, vectors } }: Points, kind: Kind): Embedding {
  const { start, end } = kindRange(entities, kind);
  return { rank, vectors: vectors.subarray(start * rank, end * rank) };
}

function ballIndexes(): Map<Kind, BallIndex> {
  return new Map();
}

export function ballIndexOf({ asBuilt, data }: Graph, kind: Kind): BallIndex {
  return cached(asBuilt.once(ballIndexes), kind, () => new BallIndex(pointsOfKind(data, kind)));
}

/** The entities of a kind nearest to a point, provisional ones included: exact, with ties in index order. */
export function nearest(
  graph: Graph,
  query: Point,
  { kind, limit, accept, after }: NearestQuery,
): NearEntity[] {
  const { start } = kindRange(graph.data.entities, kind);
  const last = after && { point: after.entity - start, distance: after.distance };
  const found = ballIndexOf(graph, kind).nearest(query, {
    limit,
    accept: accept && ((point) => accept(start + point)),
    after: last,
  });
  for (const entity of graph.provisionalOfKind(kind)) {
    if (accept && !accept(entity)) continue;
    const neighbour = { point: entity - start, distance: distance(query, graph.vector(entity)) };
    if (!last || nearestFirst(neighbour, last) > 0) found.push(neighbour);
  }
  return found
    .sort(nearestFirst)
    .slice(0, limit)
    .map(({ point, distance }) => ({ entity: start + point, distance }));
}
