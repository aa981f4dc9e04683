import type { Graph } from "../graph/graph.js";
import type { Seed } from "./recommender.js";

/** A seed that weighs less than this share of the weightiest is raised to it, so that its votes cannot underflow. */
const MIN_SHARE = 1e-9;

/** Each seed once, through merges, in index order, with weights scaled so that the largest is 1. Negative ones stay negative. */
export function splitSeeds(graph: Graph, seeds: readonly Seed[]): { liked: Seed[]; disliked: Seed[] } {
  const largest = seeds.reduce((most, { weight }) => Math.max(most, Math.abs(weight)), Number.MIN_VALUE);
  const shares = seeds.map(({ entity, weight }) => ({
    entity: graph.survivor(entity),
    weight: Math.sign(weight) * Math.max(MIN_SHARE, Math.abs(weight) / largest),
  }));
  const distinct = summed(shares).sort((a, b) => a.entity - b.entity);
  return {
    liked: distinct.filter(({ weight }) => weight > 0),
    disliked: distinct.filter(({ weight }) => weight < 0),
  };
}

/** Adds up the weights of seeds that name one entity. */
export function summed(seeds: readonly Seed[]): Seed[] {
  const weights = new Map<number, number>();
  for (const { entity, weight } of seeds) weights.set(entity, (weights.get(entity) ?? 0) + weight);
  return [...weights].filter(([, weight]) => weight !== 0).map(([entity, weight]) => ({ entity, weight }));
}
