import { Outcome, type EvidenceSource } from "../core/links.js";
import type { LinkSettings } from "../core/settings/links.js";
import { percentile } from "../math/distributions.js";
import { quantilesAt, type Quantiles } from "../math/distributions-table.js";
import type { Belief, ConjugateModel, Observations } from "./models.js";

/** Scores this close, relatively, are tied: sums of the same scores in another order differ by rounding. */
const TIE_TOLERANCE = 1e-12;
const COMMON_SPINS = 256;

export interface Threshold {
  threshold: number;
  /** Whether a score equal to the threshold links, because none was above it. */
  tiesKept: boolean;
}

/** A gamma quantile depends on the days only through its scale, so tracks with equally few spins share one. */
function scoreSpins(
  { alpha, beta }: Belief,
  { hits, exposure }: Observations,
  quantiles: Quantiles,
): Float64Array {
  const scores = new Float64Array(hits.length);
  const bySpins = new Float64Array(COMMON_SPINS);
  for (let at = 0; at < hits.length; at++) {
    const spins = hits[at];
    const unscaled =
      spins < COMMON_SPINS
        ? (bySpins[spins] ||= quantiles.gamma(alpha + spins))
        : quantiles.gamma(alpha + spins);
    scores[at] = unscaled / (beta + exposure[at]);
  }
  return scores;
}

function scoreShares(
  { alpha, beta }: Belief,
  { hits, exposure }: Observations,
  quantiles: Quantiles,
): Float64Array {
  const scores = new Float64Array(hits.length);
  for (let at = 0; at < hits.length; at++)
    scores[at] = quantiles.beta(alpha + hits[at], beta + (exposure[at] - hits[at]));
  return scores;
}

/** Each track's score: a low quantile of its posterior. This is `model.quantile` of `model.posterior`, unrolled. */
export function scoreTracks(
  model: ConjugateModel,
  prior: Belief,
  counts: Observations,
  probability: number,
): Float64Array {
  return (model.family === "gamma" ? scoreSpins : scoreShares)(prior, counts, quantilesAt(probability));
}

/** The percentile for a station's own candidates, which are artists where the logs have no titles. */
export function childPercentile(source: EvidenceSource, settings: LinkSettings): number {
  return source === "artist-listens" ? settings.artistPercentile : settings.trackPercentile;
}

/** The least score that links. */
export function passMark({ threshold, tiesKept }: Threshold): number {
  return tiesKept ? threshold * (1 - TIE_TOLERANCE) : threshold * (1 + TIE_TOLERANCE) + Number.MIN_VALUE;
}

function outcomesAt(scores: Float64Array, mark: number): Uint8Array {
  const outcomes = new Uint8Array(scores.length);
  // `Outcome.linked` is 1 and `belowThreshold` is 0. A branch here would be mispredicted for every fourth track.
  for (let at = 0; at < scores.length; at++) outcomes[at] = Number(scores[at] >= mark);
  return outcomes;
}

/** Sets a station's threshold at a percentile of its scores, and gives each score its `Outcome`. */
export function judge(
  scores: Float64Array,
  percent: number,
  keepTies: boolean,
): Threshold & { outcomes: Uint8Array } {
  const threshold = scores.length > 0 ? percentile(scores, percent) : 0;
  const above = outcomesAt(scores, passMark({ threshold, tiesKept: false }));
  const tiesKept = keepTies && scores.length > 0 && !above.includes(Outcome.linked);
  return {
    threshold,
    tiesKept,
    outcomes: tiesKept ? outcomesAt(scores, passMark({ threshold, tiesKept })) : above,
  };
}
