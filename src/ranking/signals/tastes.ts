import type { Graph } from "../../graph/graph.js";
import { squaredNorm, type Point } from "../../math/ball.js";
import { LIMITS, type Parameters } from "../parameters.js";
import type { Seed } from "../recommender.js";
import type { Quota } from "./quotas.js";

interface Taste extends Quota {
  direction: Float64Array;
}

function cosine(a: Point, b: Point): number {
  let dot = 0;
  for (let axis = 0; axis < a.length; axis++) dot += a[axis] * b[axis];
  return dot / Math.sqrt(squaredNorm(a) * squaredNorm(b));
}

/**
 * Summed votes let the stronger of two tastes take every place, so each taste gets a quota. A few seeds are a taste
 * each, with its share of the weight. In a history, seeds share a taste if they leave the centre of the ball in much the
 * same direction, and the largest taste leaves room for the second. Undefined if there is only one.
 */
export function tasteQuotas(
  graph: Graph,
  seeds: readonly Seed[],
  { tasteCosine, quotaFloor }: Parameters,
): ((entity: number) => Quota) | undefined {
  const areFew = seeds.length <= LIMITS.fewSeeds;
  const total = seeds.reduce((all, { weight }) => all + weight, 0);
  const tastes: Taste[] = [];
  for (const { entity, weight } of seeds.toSorted((a, b) => b.weight - a.weight)) {
    const point = graph.vector(entity);
    let taste = areFew ? undefined : tastes.find(({ direction }) => cosine(direction, point) > tasteCosine);
    if (!taste)
      tastes.push((taste = { share: 0, floor: quotaFloor ** 2, direction: new Float64Array(point.length) }));
    taste.share += weight / total;
    for (let axis = 0; axis < point.length; axis++) taste.direction[axis] += weight * point[axis];
  }
  if (tastes.length < 2) return undefined;
  if (!areFew) {
    const [, second] = tastes.map(({ share }) => share).sort((a, b) => b - a);
    for (const taste of tastes) taste.share = 1 - second;
  }
  return (entity) => {
    const point = graph.vector(entity);
    const cosines = tastes.map(({ direction }) => cosine(direction, point) || 0);
    return tastes[cosines.indexOf(Math.max(...cosines))];
  };
}
