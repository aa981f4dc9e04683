import gammaln from "@stdlib/math-base-special-gammaln";
import quickselect from "quickselect";

/** Halley's method triples its digits, so one step from this relative error in the tail lands within about 1e-9. */
const LAST_STEP_ERROR = 1e-3;
const SERIES_TOLERANCE = 1e-11;
const MAX_STEPS = 200;

function logBeta(a: number, b: number): number {
  return gammaln(a) + gammaln(b) - gammaln(a + b);
}

/** The standard normal quantile to 5e-4, for first guesses (Abramowitz and Stegun 26.2.23). */
function roughNormalQuantile(probability: number): number {
  const t = Math.sqrt(-2 * Math.log(Math.min(probability, 1 - probability)));
  const z =
    t - (2.515517 + t * (0.802853 + t * 0.010328)) / (1 + t * (1.432788 + t * (0.189269 + t * 0.001308)));
  return probability < 0.5 ? -z : z;
}

/**
 * Both quantiles solve ln F(t) = ln p, for t = ln x or logit x. There the density f is log-concave, so ln F is
 * concave and the steps converge from any start. `hazard` is f/F, and `slope` is (ln f)′.
 */
function halleyStep(error: number, hazard: number, slope: number): number {
  const correction = 1 - (error * (slope - hazard)) / (2 * hazard);
  return -error / hazard / Math.min(2, Math.max(0.5, correction));
}

/** P(a, x) divided by xᵃe⁻ˣ/Γ(a) (Abramowitz and Stegun 6.5.29). */
function gammaSeries(shape: number, x: number): number {
  let term = 1 / shape;
  let sum = term;
  for (let k = 1; term > sum * SERIES_TOLERANCE; k++) {
    term *= x / (shape + k);
    sum += term;
  }
  return sum;
}

/** The quantile of Gamma(shape, rate 1). Divide it by the rate for any other. */
export function solveGammaQuantile(probability: number, shape: number): number {
  const target = Math.log(probability);
  const logNorm = gammaln(shape);
  const lowerBound = (target + logNorm + Math.log(shape)) / shape;
  const wilsonHilferty = 1 - 1 / (9 * shape) + roughNormalQuantile(probability) / (3 * Math.sqrt(shape));
  let t = wilsonHilferty > 0 ? Math.max(lowerBound, Math.log(shape * wilsonHilferty ** 3)) : lowerBound;
  for (let step = 0; step < MAX_STEPS; step++) {
    const x = Math.exp(t);
    const series = gammaSeries(shape, x);
    const error = shape * t - x - logNorm + Math.log(series) - target;
    t += halleyStep(error, 1 / series, shape - x);
    if (Math.abs(error) < LAST_STEP_ERROR * (1 - probability)) break;
  }
  return Math.exp(t);
}

/** Iₓ(a, b) divided by xᵃ(1−x)ᵇ/B(a, b), for x below the mean (Abramowitz and Stegun 26.5.8). */
function betaFraction(a: number, b: number, x: number): number {
  // The last two convergents are kept as top/bottom and value/1.
  let bottom = 1 / (1 - ((a + b) * x) / (a + 1));
  let top = bottom;
  let value = bottom;
  for (let m = 1; ; m++) {
    const even = (m * (b - m) * x) / ((a + 2 * m - 1) * (a + 2 * m));
    const odd = (-(a + m) * (a + b + m) * x) / ((a + 2 * m) * (a + 2 * m + 1));
    const evenTop = value + even * top;
    const evenBottom = 1 + even * bottom;
    const scale = 1 / (evenBottom + odd);
    const next = (evenTop + odd * value) * scale;
    if (!(Math.abs(next - value) > SERIES_TOLERANCE * Math.abs(next))) return next / a;
    top = evenTop * scale;
    bottom = evenBottom * scale;
    value = next;
  }
}

/** The logit of a beta quantile, for shapes of 1 or more (Abramowitz and Stegun 26.5.22). */
function roughBetaLogit(probability: number, a: number, b: number): number {
  const z = -roughNormalQuantile(probability);
  const lambda = (z * z - 3) / 6;
  const h = 2 / (1 / (2 * a - 1) + 1 / (2 * b - 1));
  const skew = (1 / (2 * b - 1) - 1 / (2 * a - 1)) * (lambda + 5 / 6 - 2 / (3 * h));
  return Math.log(a / b) - 2 * ((z * Math.sqrt(h + lambda)) / h - skew);
}

/** ln(x / (1 − x)) of a beta quantile x, which keeps its digits near 0 and 1. */
export function solveBetaLogit(probability: number, a: number, b: number): number {
  // With the smaller shape first, the bound that starts the search is never far out in the tail.
  if (b < 1 && b < a) return -solveBetaLogit(1 - probability, b, a);
  const target = Math.log(probability);
  const logNorm = logBeta(a, b);
  let t = a >= 1 ? roughBetaLogit(probability, a, b) : (target + logNorm + Math.log(a)) / a;
  for (let step = 0; step < MAX_STEPS; step++) {
    const odds = Math.exp(-Math.abs(t));
    const x = (t < 0 ? odds : 1) / (1 + odds);
    const complement = (t < 0 ? 1 : odds) / (1 + odds);
    const density = Math.exp((t < 0 ? a : -b) * t - (a + b) * Math.log1p(odds) - logNorm);
    const below =
      x < (a + 1) / (a + b + 2)
        ? density * betaFraction(a, b, x)
        : 1 - density * betaFraction(b, a, complement);
    const error = Math.log(below) - target;
    t += halleyStep(error, density / below, a * complement - b * x);
    if (Math.abs(error) < LAST_STEP_ERROR * (1 - probability)) break;
  }
  return t;
}

export function gammaDensity(x: number, shape: number, rate: number): number {
  return Math.exp(shape * Math.log(rate) + (shape - 1) * Math.log(x) - rate * x - gammaln(shape));
}

export function betaDensity(x: number, a: number, b: number): number {
  return Math.exp((a - 1) * Math.log(x) + (b - 1) * Math.log1p(-x) - logBeta(a, b));
}

const subtract = (a: number, b: number): number => a - b;

/** The percentile, from 0 to 100, of a non-empty sample, interpolated linearly as NumPy's is. */
export function percentile(values: ArrayLike<number>, percent: number): number {
  const sample = new Float64Array(values);
  const position = ((sample.length - 1) * percent) / 100;
  const rank = Math.floor(position);
  quickselect(sample as unknown as number[], rank, 0, sample.length - 1, subtract);
  let above = sample[Math.ceil(position)];
  for (let at = rank + 2; at < sample.length; at++) if (sample[at] < above) above = sample[at];
  return sample[rank] + (above - sample[rank]) * (position - rank);
}
