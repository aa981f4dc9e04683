import { cached } from "../core/cached.js";
import type { Embedding } from "../core/embedding.js";
import type { Graph } from "./graph.js";
import { KINDS, type Kind } from "../core/kinds.js";
import { distance, squaredNorm } from "../math/ball.js";
import { nearest, type NearEntity, type NearestQuery } from "./nearest.js";
import { eachOfKind } from "./each-of-kind.js";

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
  const seeds = [origin];
  const allowed = (entity: number): boolean =>
    entity !== origin && (accept?.(entity) ?? true) && !graph.isBlocked(entity, seeds);
  return (kind ? [kind] : KINDS)
    .flatMap((each) => nearest(graph, graph.vector(origin), { kind: each, limit, after, accept: allowed }))
    .sort(closerFirst)
    .slice(0, limit);
}

const builtNorms = new WeakMap<Embedding, Float64Array>();

/** |x|² of every entity of the build, which orders them by depth. */
export function squaredNorms(graph: Graph): Float64Array {
  return cached(builtNorms, graph.data.embedding, () =>
    new Float64Array(graph.builtCount).map((_, entity) => squaredNorm(graph.vector(entity))),
  );
}

/** The nearest entity that lies nearer the centre (a parent) or nearer the rim (a child), linked or not. */
export function closestRelative(
  graph: Graph,
  origin: number,
  side: "parent" | "child",
  kind?: Kind | null,
): NearEntity | undefined {
  const norms = squaredNorms(graph);
  const normOf = (entity: number): number =>
    entity < norms.length ? norms[entity] : squaredNorm(graph.vector(entity));
  const own = normOf(origin);
  const accept = (entity: number): boolean =>
    side === "parent" ? normOf(entity) < own : normOf(entity) > own;
  const point = graph.vector(origin);
  const seeds = [origin];
  return (kind ? [kind] : KINDS)
    .flatMap((each) => {
      const few: number[] = [];
      eachOfKind(graph, each, (entity) => few.length <= FEW_CANDIDATES && accept(entity) && few.push(entity));
      if (few.length > FEW_CANDIDATES) return neighboursOf(graph, origin, { kind: each, limit: 1, accept });
      const allowed = few.filter((entity) => !graph.isBlocked(entity, seeds));
      return allowed.map((entity) => ({ entity, distance: distance(point, graph.vector(entity)) }));
    })
    .reduce<NearEntity | undefined>(
      (best, next) => (best && closerFirst(best, next) < 0 ? best : next),
      undefined,
    );
}
