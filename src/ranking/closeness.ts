import type { Graph } from "../core/graph.js";
import type { RankedKind } from "../core/ranker-model.js";
import type { Seed } from "../core/recommender.js";
import { distance } from "../math/ball.js";
import { nearest } from "../neighbours/nearest.js";

/** Nearest neighbours are looked up for at most this many of the weightiest points. */
const MAX_LOOKUPS = 24;

/** The point that stands for a seed. A track's lead artist has far more links than the track, so it is placed better. */
export function anchorOf(graph: Graph, entity: number): number {
  const [lead] = graph.kind(entity) === "Track" ? graph.performers(entity) : [];
  return lead === undefined ? entity : graph.survivor(lead);
}

/** About `limit` entities in all, drawn evenly from around each of `points`. */
export function nearestToAny(
  graph: Graph,
  points: readonly Seed[],
  kind: RankedKind,
  limit: number,
): number[] {
  const weightiest = points.toSorted((a, b) => b.weight - a.weight).map(({ entity }) => entity);
  const centres = [...new Set(weightiest)].slice(0, MAX_LOOKUPS);
  const each = { kind, limit: Math.ceil(limit / centres.length) };
  return centres.flatMap((centre) => nearest(graph, graph.vector(centre), each).map(({ entity }) => entity));
}

export function distancesFrom(graph: Graph, point: number, entities: readonly number[]): Float64Array {
  const from = graph.vector(point);
  const { rank, vectors } = graph.data.embedding;
  const distances = new Float64Array(entities.length);
  entities.forEach((entity, at) => {
    distances[at] =
      entity < graph.builtCount
        ? distance(from, vectors, entity * rank)
        : distance(from, graph.vector(entity));
  });
  return distances;
}

/** Spreads one vote, of Euclidean length 1 like a row of evidence, in proportion to exp(−sharpness × distance). */
export function closenessVotes(distances: Float64Array, sharpness: number): Float64Array {
  const votes = distances.map((apart) => Math.exp(-sharpness * apart));
  const length = Math.sqrt(votes.reduce((sum, vote) => sum + vote * vote, 0));
  return votes.map((vote) => vote / length);
}
