import type { Graph } from "../core/graph.js";
import type { Seed } from "../core/recommender.js";
import { squaredNorm } from "../math/ball.js";
import { anchorOf } from "./closeness.js";

/** Branches of the hierarchy leave the origin in different directions. A seed joins a taste within this cosine. */
const SAME_TASTE_COSINE = 0.5;
/** A taste with less of the seeds' weight than this is not promised any place. */
const MIN_TASTE_SHARE = 0.18;
/** Tastes share this many places at the head of the list. */
const PLACES = 10;
const MAX_BOOST = 10;

export interface Taste {
  seeds: Seed[];
  share: number;
}

function cosine(a: ArrayLike<number>, b: ArrayLike<number>): number {
  let dot = 0;
  for (let axis = 0; axis < a.length; axis++) dot += a[axis] * b[axis];
  return dot / Math.sqrt(squaredNorm(a) * squaredNorm(b));
}

/** Groups positive seeds by their direction in the ball, and returns the groups that are large enough to count. */
export function tastesOf(graph: Graph, seeds: readonly Seed[]): Taste[] {
  const total = seeds.reduce((sum, { weight }) => sum + weight, 0);
  const tastes: (Taste & { direction: Float64Array })[] = [];
  for (const seed of seeds.toSorted((a, b) => b.weight - a.weight || a.entity - b.entity)) {
    const vector = graph.vector(anchorOf(graph, seed.entity));
    let taste = tastes.find(({ direction }) => cosine(direction, vector) > SAME_TASTE_COSINE);
    if (!taste) tastes.push((taste = { seeds: [], share: 0, direction: new Float64Array(vector.length) }));
    taste.seeds.push(seed);
    taste.share += seed.weight / total;
    for (let axis = 0; axis < vector.length; axis++) taste.direction[axis] += seed.weight * vector[axis];
  }
  return tastes.filter(({ share }) => share >= MIN_TASTE_SHARE);
}

/**
 * Summed votes let the larger of two tastes take every place. This raises the weights of the others until each taste
 * reaches its share of the head of the list. `scoreAt` gives the score at a place of the list that some seeds make alone.
 */
export function balanceTastes(
  graph: Graph,
  seeds: readonly Seed[],
  scoreAt: (seeds: readonly Seed[], place: number) => number,
): readonly Seed[] {
  const tastes = seeds.length > 1 ? tastesOf(graph, seeds) : [];
  if (tastes.length < 2) return seeds;
  const lastScores = tastes.map((taste) => scoreAt(taste.seeds, Math.round(taste.share * PLACES)));
  const bar = Math.max(...lastScores);
  const boosts = new Map<Seed, number>();
  tastes.forEach((taste, at) => {
    if (lastScores[at] > 0)
      for (const seed of taste.seeds) boosts.set(seed, Math.min(MAX_BOOST, bar / lastScores[at]));
  });
  return seeds.map((seed) => ({ entity: seed.entity, weight: seed.weight * (boosts.get(seed) ?? 1) }));
}
