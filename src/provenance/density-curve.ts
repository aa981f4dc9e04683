import { betaBinomial, gammaPoisson } from "../links/models.js";
import type { Distribution } from "./explanation.js";

const POINTS = 100;
const TAIL_LEFT_OUT = 0.001;

/** Evenly spaced points of a density. They sit mid-step, since a density can be infinite at 0 or 1. */
export function densityCurve(distribution: Distribution): { rate: number; density: number }[] {
  const model = distribution.family === "gamma" ? gammaPoisson : betaBinomial;
  const low = model.quantile(distribution, TAIL_LEFT_OUT);
  const high = model.quantile(distribution, 1 - TAIL_LEFT_OUT);
  return Array.from({ length: POINTS }, (_, step) => low + ((step + 0.5) * (high - low)) / POINTS)
    .map((rate) => ({ rate, density: model.density(distribution, rate) }))
    .filter(({ density }) => Number.isFinite(density));
}
