import { Outcome } from "../core/links.js";
import { gammaQuantile, percentile } from "../math/distributions.js";
import type { Belief, ConjugateModel, Observations } from "./models.js";

/** Scores this close, relatively, are tied: sums of the same scores in another order differ by rounding. */
const TIE_TOLERANCE = 1e-12;
const HASH_MULTIPLIER = 0x9e3779b1;

export interface Threshold {
  threshold: number;
  /** Whether a score equal to the threshold links, because none was above it. */
  tiesKept: boolean;
}

/**
 * Each track's score: a low quantile of its posterior. Counts repeat, so a quantile is looked up in a hash table of
 * the last track that had the same ones. A gamma quantile depends on the days only through its scale.
 */
export function scoreTracks(
  model: ConjugateModel,
  prior: Belief,
  { hits, exposure }: Observations,
  probability: number,
): Float64Array {
  const scores = new Float64Array(hits.length);
  const mask = (1 << (32 - Math.clz32(hits.length))) - 1;
  const lastSeen = new Int32Array(mask + 1).fill(-1);
  const isGamma = model.family === "gamma";
  for (let at = 0; at < hits.length; at++) {
    const slot = (hits[at] + (isGamma ? 0 : Math.imul(exposure[at], HASH_MULTIPLIER) >>> 8)) & mask;
    const seen = lastSeen[slot];
    lastSeen[slot] = at;
    if (seen >= 0 && hits[seen] === hits[at] && (isGamma || exposure[seen] === exposure[at])) {
      scores[at] = scores[seen];
    } else if (isGamma) {
      scores[at] = gammaQuantile(probability, prior.alpha + hits[at]);
    } else {
      scores[at] = model.quantile(model.posterior(prior, hits[at], exposure[at]), probability);
    }
  }
  if (isGamma) for (let at = 0; at < hits.length; at++) scores[at] /= prior.beta + exposure[at];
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
