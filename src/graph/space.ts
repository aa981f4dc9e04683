import { isBlocked } from "./blocks.js";
import type { Graph } from "./graph.js";
import { KINDS, type Kind } from "../core/kinds.js";
import { distance, squaredNorm } from "../math/ball.js";
import { nearest, type NearEntity, type NearestQuery } from "./nearest.js";

/** An index that must reject nearly every point visits them all, so this many are measured directly instead. */
const FEW_CANDIDATES = 5000;

function closerFirst(a: NearEntity, b: NearEntity): number {
  return a.distance - b.distance || a.entity - b.entity;
}

export interface NearbyQuery extends Omit<NearestQuery, "kind"> {
  /** Null or absent means all five. */
  kind?: Kind | null;
}

/** The entities nearest to `origin`, in exact Poincaré order, without itself and without what editors blocked. */
export function neighboursOf(
  graph: Graph,
  origin: number,
  { kind, limit, after, accept }: NearbyQuery,
): NearEntity[] {
  const allowed = (entity: number): boolean =>
    entity !== origin && (accept?.(entity) ?? true) && !isBlocked(graph, entity, origin);
  return (kind ? [kind] : KINDS)
    .flatMap((each) => nearest(graph, graph.vector(origin), { kind: each, limit, after, accept: allowed }))
    .sort(closerFirst)
    .slice(0, limit);
}

/** |x|² of every entity, which orders them by depth. */
export function squaredNorms(graph: Graph): Float64Array {
  return new Float64Array(graph.count).map((_, entity) => squaredNorm(graph.vector(entity)));
}

export function distancesFrom(graph: Graph, origin: number, entities: readonly number[]): Float64Array {
  const from = graph.vector(origin);
  const { rank, vectors } = graph.data.embedding;
  const distances = new Float64Array(entities.length);
  entities.forEach((entity, at) => {
    // Reading the build's points in place saves a view of each.
    distances[at] = graph.isProvisional(entity)
      ? distance(from, graph.vector(entity))
      : distance(from, vectors, entity * rank);
  });
  return distances;
}

/** The nearest entity that lies nearer the centre (a parent) or nearer the rim (a child), linked or not. */
export function closestRelative(
  graph: Graph,
  origin: number,
  side: "parent" | "child",
  kind?: Kind | null,
): NearEntity | undefined {
  const norms = graph.asBuilt.once(squaredNorms);
  const normOf = (entity: number): number =>
    entity < norms.length ? norms[entity] : squaredNorm(graph.vector(entity));
  const own = normOf(origin);
  const accept = (entity: number): boolean =>
    side === "parent" ? normOf(entity) < own : normOf(entity) > own;
  const point = graph.vector(origin);
  return (kind ? [kind] : KINDS)
    .flatMap((each) => {
      const few: number[] = [];
      graph.eachOfKind(each, (entity) => few.length <= FEW_CANDIDATES && accept(entity) && few.push(entity));
      if (few.length > FEW_CANDIDATES) return neighboursOf(graph, origin, { kind: each, limit: 1, accept });
      const allowed = few.filter((entity) => !isBlocked(graph, entity, origin));
      return allowed.map((entity) => ({ entity, distance: distance(point, graph.vector(entity)) }));
    })
    .reduce<NearEntity | undefined>(
      (best, next) => (best && closerFirst(best, next) < 0 ? best : next),
      undefined,
    );
}
