import type { Graph } from "../graph/graph.js";
import type { Seed } from "./recommender.js";

/** A seed that weighs less than this share of the weightiest is raised to it, so that its votes cannot underflow. */
const MIN_SHARE = 1e-9;

/** Each seed once, through merges, in index order, with weights scaled so that the largest is 1. Negative ones stay negative. */
export function splitSeeds(graph: Graph, seeds: readonly Seed[]): { liked: Seed[]; disliked: Seed[] } {
  const largest = seeds.reduce((most, { weight }) => Math.max(most, Math.abs(weight)), Number.MIN_VALUE);
  const weights = new Map<number, number>();
  for (const { entity, weight } of seeds) {
    const survivor = graph.survivor(entity);
    const share = Math.sign(weight) * Math.max(MIN_SHARE, Math.abs(weight) / largest);
    weights.set(survivor, (weights.get(survivor) ?? 0) + share);
  }
  const distinct = [...weights]
    .map(([entity, weight]) => ({ entity, weight }))
    .sort((a, b) => a.entity - b.entity);
  return {
    liked: distinct.filter(({ weight }) => weight > 0),
    disliked: distinct.filter(({ weight }) => weight < 0),
  };
}
