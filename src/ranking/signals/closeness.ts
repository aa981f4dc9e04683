import type { Graph } from "../../graph/graph.js";
import type { RankedKind } from "../../core/ranker-model.js";
import type { Seed } from "../recommender.js";
import { nearest } from "../../graph/nearest.js";

/** Nearest neighbours are looked up for at most this many of the weightiest points. */
const MAX_LOOKUPS = 24;

/** The point that stands for a seed. A track's lead artist has far more links than the track, so it is placed better. */
export function standInOf(graph: Graph, entity: number): number {
  return graph.performers(entity)[0] ?? entity;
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

/**
 * Each point's votes for a shortlist, given its distances, in proportion to exp(−sharpness × distance). Their root mean
 * square length is 1, like a row of evidence. One scale serves all, so a point that is far from everything says little.
 */
export function closenessVotes(distances: readonly Float64Array[], sharpness: number): Float64Array[] {
  let squares = 0;
  const votes = distances.map((row) => {
    const weights = new Float64Array(row.length);
    for (let at = 0; at < row.length; at++) squares += (weights[at] = Math.exp(-sharpness * row[at])) ** 2;
    return weights;
  });
  const scale = Math.sqrt(votes.length / squares);
  for (const row of votes) for (let at = 0; at < row.length; at++) row[at] *= scale;
  return votes;
}
