import type { StationFit } from "../core/links.js";
import type { LinkSettings } from "../core/settings/links.js";
import { percentile } from "../math/distributions.js";
import { betaBinomialLikelihood, negativeBinomialLikelihood } from "./likelihood.js";
import { maximise } from "./maximise.js";
import type { Belief, ConjugateModel, Observations } from "./models.js";

export interface Prior extends Belief {
  fit: StationFit["priorFit"];
}

/** The search starts with a shape in this range, however odd the moments are. */
const START_SHAPE = { min: 0.2, max: 50 };

/** The station's overall rate, with half a hit added so that it is never 0, nor a share of 1. */
function overallRate({ hits, exposure }: Observations): number {
  let [allHits, allExposure] = [0.5, 1];
  for (let at = 0; at < hits.length; at++) {
    allHits += hits[at];
    allExposure += exposure[at];
  }
  return allHits / allExposure;
}

/** A first guess by the method of moments: the variance of the rates, less what chance alone would give. */
function momentPrior(model: ConjugateModel, counts: Observations): Belief {
  const { hits, exposure } = counts;
  const mean = overallRate(counts);
  const chance = model.family === "gamma" ? mean : mean * (1 - mean);
  let [excess, allExposure] = [0, 0];
  for (let at = 0; at < hits.length; at++) {
    if (exposure[at] > 0) excess += (hits[at] - mean * exposure[at]) ** 2 / exposure[at] - chance;
    allExposure += exposure[at];
  }
  const strength = (model.family === "gamma" ? mean * mean : chance) / Math.max(0, excess / allExposure);
  const shapePerStrength = shapeOf(model, model.withMean(mean, 1));
  const shape = Math.min(START_SHAPE.max, Math.max(START_SHAPE.min, strength * shapePerStrength));
  return model.withMean(mean, shape / shapePerStrength);
}

/** The parameter that grows without bound as a prior narrows to a point. */
function shapeOf(model: ConjugateModel, { alpha, beta }: Belief): number {
  return model.family === "gamma" ? alpha : Math.min(alpha, beta);
}

/** Without a spin, or a track with both a success and a failure, the likelihood peaks on the edge or is flat. */
function hasInteriorCount(model: ConjugateModel, { hits, exposure }: Observations): boolean {
  for (let at = 0; at < hits.length; at++) {
    if (hits[at] > 0 && (model.family === "gamma" || hits[at] < exposure[at])) return true;
  }
  return false;
}

/**
 * A station's prior by maximum marginal likelihood. Where counts vary less than chance would make them, that has no
 * finite maximum. The prior then keeps the station's mean and a bounded strength, so scores still follow evidence.
 */
export function fitPrior(model: ConjugateModel, counts: Observations, settings: LinkSettings): Prior {
  const likelihoodOf = model.family === "gamma" ? negativeBinomialLikelihood : betaBinomialLikelihood;
  const best =
    hasInteriorCount(model, counts) &&
    maximise(
      likelihoodOf(counts),
      momentPrior(model, counts),
      (prior) => shapeOf(model, prior) > settings.maxPriorShape,
    );
  return best
    ? { ...best, fit: "maximum-likelihood" }
    : { ...model.withMean(overallRate(counts), settings.boundedPriorStrength), fit: "bounded" };
}

/** The median mean and strength of the priors that had a maximum, for stations too small to speak for themselves. */
export function pooledPrior(model: ConjugateModel, priors: Prior[]): Prior | undefined {
  const fitted = priors.filter(({ fit }) => fit === "maximum-likelihood");
  if (fitted.length === 0) return undefined;
  const median = (measure: (prior: Prior) => number): number => percentile(fitted.map(measure), 50);
  const mean = median((prior) => model.mean(prior));
  const strength = median((prior) => model.strength(prior));
  return { ...model.withMean(mean, strength), fit: "pooled" };
}
