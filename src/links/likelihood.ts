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

/** From here up, the series for ln Γ and its derivatives are within 1e-12. */
const STIRLING_FROM = 10;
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

/** Adds weight · ln Γ(x), up to a constant, to a curve. One logarithm serves it and both derivatives (Stirling's series). */
function addLogGamma(sum: Curve, weight: number, x: number): void {
  let product = 1;
  for (; x < STIRLING_FROM; x++) {
    const inverse = 1 / x;
    product *= inverse;
    sum.slope -= weight * inverse;
    sum.bend += weight * inverse * inverse;
  }
  if (product !== 1) sum.value += weight * Math.log(product);
  const log = Math.log(x);
  const r = 1 / x;
  const r2 = r * r;
  sum.value +=
    weight * ((x - 0.5) * log - x + r * (1 / 12 - r2 * (1 / 360 - r2 * (1 / 1260 - r2 * (1 / 1680)))));
  sum.slope += weight * (log - r / 2 - r2 * (1 / 12 - r2 * (1 / 120 - r2 * (1 / 252 - r2 * (1 / 240)))));
  sum.bend += weight * (r + r2 / 2 + r * r2 * (1 / 6 - r2 * (1 / 30 - r2 * (1 / 42 - r2 * (1 / 30)))));
}

/** Σ weight · (ln Γ(x + value) − ln Γ(x)), as a function of x. */
function sumLogRising({ values, weights }: Histogram, x: number): Curve {
  const sum = { value: 0, slope: 0, bend: 0 };
  let totalWeight = 0;
  for (let at = 0; at < values.length; at++) {
    addLogGamma(sum, weights[at], x + values[at]);
    totalWeight += weights[at];
  }
  addLogGamma(sum, -totalWeight, x);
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
