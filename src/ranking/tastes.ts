import type { Graph } from "../graph/graph.js";
import type { Seed } from "./recommender.js";
import { squaredNorm } from "../math/ball.js";
import { standInOf } from "./signals/closeness.js";

/** Branches of the hierarchy leave the origin in different directions. A seed joins a taste within this cosine. */
const SAME_TASTE_COSINE = 0.5;
/** Someone who names this few artists, stations or genres wants to hear from each, however alike they are. */
const FEW_STAND_INS = 3;
/** A taste with less of the seeds' weight than this is not promised any place. */
const MIN_TASTE_SHARE = 0.18;
/** Tastes share this many places at the head of the list. */
const PLACES = 10;
/** In a longer history a taste may miss its share by this part, which leaves room for the most accurate order. */
const SLACK = 0.3;
const MAX_BOOST = 10;

interface Taste {
  seeds: Seed[];
  share: number;
  firstStandIn: number;
  direction: Float64Array;
}

function cosine(a: ArrayLike<number>, b: ArrayLike<number>): number {
  let dot = 0;
  for (let axis = 0; axis < a.length; axis++) dot += a[axis] * b[axis];
  return dot / Math.sqrt(squaredNorm(a) * squaredNorm(b));
}

/** Groups positive seeds by their direction in the ball, and returns the groups that are large enough to count. */
function tastesOf(graph: Graph, seeds: readonly Seed[], areFew: boolean): Taste[] {
  const total = seeds.reduce((sum, { weight }) => sum + weight, 0);

  const tastes: Taste[] = [];
  for (const seed of seeds.toSorted((a, b) => b.weight - a.weight || a.entity - b.entity)) {
    const standIn = standInOf(graph, seed.entity);
    const vector = graph.vector(standIn);
    let taste = tastes.find(({ firstStandIn, direction }) =>
      areFew ? firstStandIn === standIn : cosine(direction, vector) > SAME_TASTE_COSINE,
    );
    if (!taste) {
      taste = { seeds: [], share: 0, firstStandIn: standIn, direction: new Float64Array(vector.length) };
      tastes.push(taste);
    }
    taste.seeds.push(seed);
    taste.share += seed.weight / total;
    for (let axis = 0; axis < vector.length; axis++) taste.direction[axis] += seed.weight * vector[axis];
  }
  return tastes.filter(({ share }) => share >= MIN_TASTE_SHARE);
}

/** A taste's scores at the last place that it is promised, and at the last place that it may take. */
function scoresAtLimits(
  scores: Iterable<number>,
  share: number,
  slack: number,
): { promised: number; last: number } {
  // Halves round down, so that the places of all tastes never add up to more than there are.
  const [promisedPlace, lastPlace] = [1 - slack, 1 + slack].map((part) =>
    Math.max(1, Math.floor(part * share * PLACES + 0.4)),
  );
  let [place, promised, last] = [0, 0, 0];
  for (last of scores) {
    if (++place <= promisedPlace) promised = last;
    if (place === lastPlace) break;
  }
  return { promised, last };
}

/**
 * Summed votes let the stronger of two tastes take every place. This raises the weights of the others until each gets
 * most of its share of the head of the list. `scoresOf` gives the scores, best first, that some seeds make alone.
 */
export function balanceTastes(
  graph: Graph,
  seeds: readonly Seed[],
  scoresOf: (seeds: readonly Seed[]) => Iterable<number>,
): readonly Seed[] {
  const areFew = new Set(seeds.map(({ entity }) => standInOf(graph, entity))).size <= FEW_STAND_INS;
  const tastes = tastesOf(graph, seeds, areFew);
  if (tastes.length < 2) return seeds;
  const limits = tastes.map((taste) =>
    scoresAtLimits(scoresOf(taste.seeds), taste.share, areFew ? 0 : SLACK),
  );
  const bar = Math.max(...limits.map(({ last }) => last));
  const boosts = new Map<Seed, number>();
  limits.forEach(({ promised }, at) => {
    if (promised < bar)
      for (const seed of tastes[at].seeds) boosts.set(seed, Math.min(MAX_BOOST, bar / promised));
  });
  return seeds.map((seed) => ({ entity: seed.entity, weight: seed.weight * (boosts.get(seed) ?? 1) }));
}
