import { Outcome } from "../core/links.js";
import { percentile } from "../math/distributions.js";
import { quantilesAt } from "../math/distributions-table.js";
import type { Belief, ConjugateModel, Observations } from "./models.js";

/** Scores this close, relatively, are tied: sums of the same scores in another order differ by rounding. */
const TIE_TOLERANCE = 1e-12;

export interface Threshold {
  threshold: number;
  /** Whether a score equal to the threshold links, because none was above it. */
  tiesKept: boolean;
}

/** Each track's score: a low quantile of its posterior. This is `model.quantile` of `model.posterior`, unrolled. */
export function scoreTracks(
  model: ConjugateModel,
  { alpha, beta }: Belief,
  { hits, exposure }: Observations,
  probability: number,
): Float64Array {
  const quantiles = quantilesAt(probability);
  const scores = new Float64Array(hits.length);
  if (model.family === "gamma") {
    for (let at = 0; at < hits.length; at++)
      scores[at] = quantiles.gamma(alpha + hits[at]) / (beta + exposure[at]);
  } else {
    for (let at = 0; at < hits.length; at++)
      scores[at] = quantiles.beta(alpha + hits[at], beta + (exposure[at] - hits[at]));
  }
  return scores;
}

export function passes(score: number, { threshold, tiesKept }: Threshold): boolean {
  return tiesKept ? score >= threshold * (1 - TIE_TOLERANCE) : score > threshold * (1 + TIE_TOLERANCE);
}

/** Sets a station's threshold at a percentile of its scores, and gives each score its `Outcome`. */
export function judge(
  scores: Float64Array,
  percent: number,
  keepTies: boolean,
): Threshold & { outcomes: Uint8Array } {
  const strict = { threshold: scores.length > 0 ? percentile(scores, percent) : 0, tiesKept: false };
  const tiesKept = keepTies && scores.length > 0 && !scores.some((score) => passes(score, strict));
  const bar = { ...strict, tiesKept };
  const outcomes = new Uint8Array(scores.length);
  for (let at = 0; at < scores.length; at++) {
    outcomes[at] = passes(scores[at], bar) ? Outcome.linked : Outcome.belowThreshold;
  }
  return { ...bar, outcomes };
}
