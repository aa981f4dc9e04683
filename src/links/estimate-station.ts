import { HorotoneError } from "../core/errors.js";
import { linkSettings, type LinkSettings } from "../core/settings/links.js";
import { betaBinomial, gammaPoisson, type ConjugateModel, type Observations } from "./models.js";
import { fitPrior, type Prior } from "./priors.js";
import { judge, scoreTracks, type Threshold } from "./scores.js";

/** One station's counts, an entry per track. */
export type StationObservations =
  | { spins: ArrayLike<number>; days: ArrayLike<number> }
  | { successes: ArrayLike<number>; trials: ArrayLike<number> };

export interface StationEstimate extends Threshold {
  prior: Prior;
  /** A score per track: the `scoreQuantile` of its posterior. */
  scores: Float64Array;
  /** A flag per track: 1 if it passes the threshold, else 0. */
  linked: Uint8Array;
}

function checkCounts(model: ConjugateModel, { hits, exposure }: Observations): void {
  if (hits.length === 0 || hits.length !== exposure.length) {
    const message = `Expected two lists of the same, non-zero length, but got ${hits.length} and ${exposure.length}.`;
    throw new HorotoneError("BAD_USER_INPUT", message);
  }
  const isGamma = model.family === "gamma";
  for (let at = 0; at < hits.length; at++) {
    const possible = isGamma ? exposure[at] > 0 : exposure[at] >= hits[at];
    if (possible && hits[at] >= 0 && Number.isFinite(hits[at] + exposure[at])) continue;
    const expected = isGamma ? "0 or more spins in more than 0 days" : "0 ≤ successes ≤ trials";
    const message = `Expected ${expected}, but position ${at} has ${hits[at]} in ${exposure[at]}.`;
    throw new HorotoneError("BAD_USER_INPUT", message);
  }
}

/** Fits one station's prior, scores its tracks and says which of them link. */
export function estimateStation(
  observations: StationObservations,
  options: Partial<LinkSettings> = {},
): StationEstimate {
  const settings = linkSettings.parse(options);
  const [model, counts] =
    "spins" in observations
      ? [gammaPoisson, { hits: observations.spins, exposure: observations.days }]
      : [betaBinomial, { hits: observations.successes, exposure: observations.trials }];
  checkCounts(model, counts);
  const prior = fitPrior(model, counts, settings);
  const scores = scoreTracks(model, prior, counts, settings.scoreQuantile);
  const { threshold, tiesKept, outcomes } = judge(scores, settings.trackPercentile, settings.keepTies);
  return { prior, scores, threshold, tiesKept, linked: outcomes };
}
