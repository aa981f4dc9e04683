import type { EvidenceSource, StationFit } from "../core/links.js";
import { betaDensity, gammaDensity } from "../math/distributions.js";
import { quantilesAt } from "../math/distributions-table.js";

/** A prior or posterior: Gamma(alpha, rate beta) over spins a day, or Beta(alpha, beta) over a share of trials. */
export interface Belief {
  alpha: number;
  beta: number;
}

/** One station's counts, a pair per track: spins in days, or successes in trials. */
export interface Observations {
  hits: ArrayLike<number>;
  exposure: ArrayLike<number>;
}

export interface ConjugateModel {
  family: "gamma" | "beta";
  posterior(prior: Belief, hits: number, exposure: number): Belief;
  mean(belief: Belief): number;
  quantile(belief: Belief, probability: number): number;
  density(belief: Belief, rate: number): number;
  /** The belief with this mean that is worth `strength` spins or trials. */
  withMean(mean: number, strength: number): Belief;
  strength(belief: Belief): number;
}

/** n ~ Poisson(λd) and λ ~ Gamma(α, β), so λ | n ~ Gamma(α + n, β + d). */
export const gammaPoisson: ConjugateModel = {
  family: "gamma",
  posterior: ({ alpha, beta }, spins, days) => ({ alpha: alpha + spins, beta: beta + days }),
  mean: ({ alpha, beta }) => alpha / beta,
  quantile: ({ alpha, beta }, probability) => quantilesAt(probability).gamma(alpha) / beta,
  density: ({ alpha, beta }, rate) => gammaDensity(rate, alpha, beta),
  withMean: (mean, strength) => ({ alpha: strength, beta: strength / mean }),
  strength: ({ alpha }) => alpha,
};

/** k ~ Binomial(n, p) and p ~ Beta(α, β), so p | k ~ Beta(α + k, β + n − k). */
export const betaBinomial: ConjugateModel = {
  family: "beta",
  posterior: ({ alpha, beta }, successes, trials) => ({
    alpha: alpha + successes,
    beta: beta + (trials - successes),
  }),
  // The paper divides by beta alone, which gives the odds.
  mean: ({ alpha, beta }) => alpha / (alpha + beta),
  quantile: ({ alpha, beta }, probability) => quantilesAt(probability).beta(alpha, beta),
  density: ({ alpha, beta }, rate) => betaDensity(rate, alpha, beta),
  withMean: (mean, strength) => ({ alpha: mean * strength, beta: (1 - mean) * strength }),
  strength: ({ alpha, beta }) => alpha + beta,
};

export function modelOf(source: EvidenceSource): ConjugateModel {
  return source === "spins" ? gammaPoisson : betaBinomial;
}

export function priorOf({ priorAlpha, priorBeta }: StationFit): Belief {
  return { alpha: priorAlpha, beta: priorBeta };
}
