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
  /** How often each value occurs. */
  weights: number[];
  /** For each value, the sum of a second, paired sample, if one was given. */
  totals: number[];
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
const weightOfValue = new Uint32Array(DENSE_LIMIT);
const totalOfValue = new Float64Array(DENSE_LIMIT);

function histogram(sample: ArrayLike<number>, paired?: ArrayLike<number>): Histogram {
  const [values, weights, totals]: number[][] = [[], [], []];
  let largest = 0;
  for (let at = 0; at < sample.length; at++) {
    const value = sample[at];
    const dense = value & (DENSE_LIMIT - 1);
    if (dense === value) {
      weightOfValue[dense]++;
      if (paired) totalOfValue[dense] += paired[at];
      if (dense > largest) largest = dense;
    } else {
      values.push(value);
      weights.push(1);
      if (paired) totals.push(paired[at]);
    }
  }
  for (let value = 0; value <= largest; value++) {
    if (weightOfValue[value] === 0) continue;
    values.push(value);
    weights.push(weightOfValue[value]);
    if (paired) totals.push(totalOfValue[value]);
    weightOfValue[value] = totalOfValue[value] = 0;
  }
  return { values, weights, totals };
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

/** Σ ln Γ(α + n) − ln Γ(α) + α ln β − (α + n) ln(β + d). */
export function negativeBinomialLikelihood({ hits, exposure }: Observations): Likelihood {
  const spins = histogram(hits);
  const { values: days, weights: tracks, totals: spinsInDays } = histogram(exposure, hits);
  return ({ alpha, beta }) => {
    const rising = sumLogRising(spins, alpha);
    const [logBeta, inverseBeta] = [Math.log(beta), 1 / beta];
    const sum = { value: rising.value, da: rising.slope, db: 0, daa: rising.bend, dab: 0, dbb: 0 };
    for (let at = 0; at < days.length; at++) {
      const log = Math.log(beta + days[at]);
      const inverse = 1 / (beta + days[at]);
      const shape = alpha * tracks[at];
      sum.value += shape * (logBeta - log) - spinsInDays[at] * log;
      sum.da += tracks[at] * (logBeta - log);
      sum.db += shape * (inverseBeta - inverse) - spinsInDays[at] * inverse;
      sum.dab += tracks[at] * (inverseBeta - inverse);
      sum.dbb += (shape + spinsInDays[at]) * inverse * inverse - shape * inverseBeta * inverseBeta;
    }
    return sum;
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
