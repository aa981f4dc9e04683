import jStat from "jstat";

/** Gamma(alpha, rate beta) over spins a day, or Beta(alpha, beta) over a share. */
export interface Distribution {
  family: "GAMMA" | "BETA";
  alpha: number;
  beta: number;
}

const SAMPLES = 160;
/** How many standard deviations from the mean count as a distribution's bulk. */
const BULK_DEVIATIONS = 4;

export function mean({ family, alpha, beta }: Distribution): number {
  return family === "GAMMA" ? alpha / beta : alpha / (alpha + beta);
}

export function density({ family, alpha, beta }: Distribution, rate: number): number {
  return family === "GAMMA" ? jStat.gamma.pdf(rate, alpha, 1 / beta) : jStat.beta.pdf(rate, alpha, beta);
}

/** The range that holds nearly all of the probability. */
export function bulk(distribution: Distribution): [number, number] {
  const { family, alpha, beta } = distribution;
  const centre = mean(distribution);
  const variance = family === "GAMMA" ? centre / beta : (centre * (1 - centre)) / (alpha + beta + 1);
  const reach = BULK_DEVIATIONS * Math.sqrt(variance);
  return [Math.max(0, centre - reach), Math.min(family === "GAMMA" ? Infinity : 1, centre + reach)];
}

/** The density between 0 and `end`, sampled evenly and again within the bulk, so that a narrow peak is not missed. */
export function curve(distribution: Distribution, end: number): [rate: number, density: number][] {
  return [[0, end], bulk(distribution)]
    .flatMap(([low, high]) =>
      Array.from({ length: SAMPLES }, (_, step) => low + ((high - low) * (step + 0.5)) / SAMPLES),
    )
    .filter((rate) => rate < end)
    .sort((a, b) => a - b)
    .map((rate) => [rate, density(distribution, rate)]);
}
