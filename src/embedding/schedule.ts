import type { Recipe } from "./trainer-options.js";

/** What changes in the course of a run. */
export interface Phase {
  rate: number;
  /** How many of each step's negatives come from near its link. */
  nearby: number;
  /** The least 1 − |x|² that a point may have. */
  leastGap: number;
}

/** The learning rate during burn-in, as a share of the full one. */
const BURN_IN_RATE = 0.03;
/** Nearby negatives sort out the details. Before this share of a run, they would tear related points apart. */
const NEARBY_FROM = 0.4;
const FIRST_DEPTH = 0.5;

/** A ball with few dimensions has little room at each depth, so it must grow farther. */
function lastDepth(rank: number): number {
  return 6.3 + 13.5 / (rank - 1);
}

/**
 * The phase at an epoch, which is negative during burn-in. The rate falls linearly to zero. In a `growing` run the
 * points are held within a depth that rises linearly: branches can pass one another while the ball is small, and
 * never again once they are deep, so they find their places coarse to fine.
 */
export function phaseAt(
  { epochs, learningRate, negatives, nearbyShare, rank }: Recipe,
  epoch: number,
  growing: boolean,
): Phase {
  const done = Math.max(0, epoch / epochs);
  const depth = growing ? FIRST_DEPTH + (lastDepth(rank) - FIRST_DEPTH) * done : Infinity;
  return {
    rate: learningRate * (epoch < 0 ? BURN_IN_RATE : 1 - done),
    nearby: done < NEARBY_FROM ? 0 : Math.round(negatives * nearbyShare),
    leastGap: 1 / Math.cosh(depth / 2) ** 2,
  };
}
