import digamma from "@stdlib/math-base-special-digamma";
import gammaln from "@stdlib/math-base-special-gammaln";
import trigamma from "@stdlib/math-base-special-trigamma";
import type { Belief, Observations } from "./models.js";

/** A marginal log-likelihood, up to a constant, with its derivatives in alpha (a) and beta (b). */
export interface Surface {
  value: number;
  da: number;
  db: number;
  daa: number;
  dab: number;
  dbb: number;
}

export type Likelihood = (prior: Belief) => Surface;

/** Counts repeat, so each term of a likelihood is computed once for each distinct value. */
interface Histogram {
  values: number[];
  weights: number[];
}

interface Curve {
  value: number;
  slope: number;
  bend: number;
}

/** Whole numbers below this are grouped. Others are rare, and stand alone. */
const DENSE_LIMIT = 1 << 16;
const slotOfValue = new Int32Array(DENSE_LIMIT).fill(-1);

function histogram(sample: ArrayLike<number>, sampleWeights?: ArrayLike<number>): Histogram {
  const values: number[] = [];
  const weights: number[] = [];
  for (let at = 0; at < sample.length; at++) {
    const value = sample[at];
    const weight = sampleWeights ? sampleWeights[at] : 1;
    const dense = value & (DENSE_LIMIT - 1);
    if (dense === value && slotOfValue[dense] >= 0) {
      weights[slotOfValue[dense]] += weight;
      continue;
    }
    if (dense === value) slotOfValue[dense] = values.length;
    values.push(value);
    weights.push(weight);
  }
  for (const value of values) slotOfValue[value & (DENSE_LIMIT - 1)] = -1;
  return { values, weights };
}

/** Σ weight · (ln Γ(x + value) − ln Γ(x)), as a function of x. */
function sumLogRising({ values, weights }: Histogram, x: number): Curve {
  const sum = { value: 0, slope: 0, bend: 0 };
  const [value, slope, bend] = [gammaln(x), digamma(x), trigamma(x)];
  for (let at = 0; at < values.length; at++) {
    const shifted = x + values[at];
    sum.value += weights[at] * (gammaln(shifted) - value);
    sum.slope += weights[at] * (digamma(shifted) - slope);
    sum.bend += weights[at] * (trigamma(shifted) - bend);
  }
  return sum;
}

/** Σ weight · ln(x + value), as a function of x. */
function sumLog({ values, weights }: Histogram, x: number): Curve {
  const sum = { value: 0, slope: 0, bend: 0 };
  for (let at = 0; at < values.length; at++) {
    const shifted = x + values[at];
    sum.value += weights[at] * Math.log(shifted);
    sum.slope += weights[at] / shifted;
    sum.bend -= weights[at] / (shifted * shifted);
  }
  return sum;
}

/** Σ ln Γ(α + n) − ln Γ(α) + α ln β − (α + n) ln(β + d). */
export function negativeBinomialLikelihood({ hits, exposure }: Observations): Likelihood {
  const count = hits.length;
  const [spins, days, spinsByDays] = [histogram(hits), histogram(exposure), histogram(exposure, hits)];
  return ({ alpha, beta }) => {
    const rising = sumLogRising(spins, alpha);
    const perTrack = sumLog(days, beta);
    const perSpin = sumLog(spinsByDays, beta);
    const logShare = count * Math.log(beta) - perTrack.value;
    const dab = count / beta - perTrack.slope;
    return {
      value: rising.value + alpha * logShare - perSpin.value,
      da: rising.slope + logShare,
      db: alpha * dab - perSpin.slope,
      daa: rising.bend,
      dab,
      dbb: -alpha * (count / (beta * beta) + perTrack.bend) - perSpin.bend,
    };
  };
}

/** Σ ln B(α + k, β + n − k) − ln B(α, β). */
export function betaBinomialLikelihood({ hits, exposure }: Observations): Likelihood {
  const misses = new Float64Array(exposure);
  for (let at = 0; at < misses.length; at++) misses[at] -= hits[at];
  const [successes, failures, trials] = [histogram(hits), histogram(misses), histogram(exposure)];
  return ({ alpha, beta }) => {
    const a = sumLogRising(successes, alpha);
    const b = sumLogRising(failures, beta);
    const both = sumLogRising(trials, alpha + beta);
    return {
      value: a.value + b.value - both.value,
      da: a.slope - both.slope,
      db: b.slope - both.slope,
      daa: a.bend - both.bend,
      dab: -both.bend,
      dbb: b.bend - both.bend,
    };
  };
}
