import { cached } from "../../core/cached.js";
import { CHANNELS, type RankerWeights } from "../../core/ranker-model.js";
import { CLOSENESS_ONLY, DEFAULT_WEIGHTS } from "../parameters.js";
import { CUTOFF } from "./ndcg.js";
import { SHARPNESSES, type Trial } from "./trials.js";

/** A longer list than is reported gives a steadier signal. */
const TUNING_CUTOFF = 20;
const MAX_PASSES = 3;
/** A weight may stray this far from its default either way, so that no source of evidence is ever silenced. */
const MAX_RATIO = 16;
const MAX_POPULARITY = 0.6;

type Name = keyof RankerWeights;

function alternatives(name: Name, value: number): number[] {
  if (name === "popularity") {
    return [-0.2, -0.1, 0.1, 0.2]
      .map((step) => value + step)
      .filter((other) => Math.abs(other) <= MAX_POPULARITY);
  }
  const isNear = (other: number): boolean =>
    Math.abs(Math.log(other / DEFAULT_WEIGHTS.Track[name])) <= Math.log(MAX_RATIO);
  return [1 / 4, 1 / 2, 2, 4].map((factor) => value * factor).filter(isNear);
}

/** The mean nDCG of each listener or station. */
function groupScores(trials: readonly Trial[], weights: RankerWeights, cutoff: number): number[] {
  const byGroup = new Map<number, number[]>();
  for (const trial of trials) cached(byGroup, trial.group, () => []).push(trial.ndcg(weights, cutoff));
  return [...byGroup.values()].map(mean);
}

export function mean(values: readonly number[]): number {
  return values.reduce((sum, value) => sum + value, 0) / values.length;
}

/** The mean of the paired differences, less `margin` standard errors. */
function assuredGain(after: readonly number[], before: readonly number[], margin: number): number {
  const gains = after.map((score, at) => score - before[at]);
  const gain = mean(gains);
  return gain - margin * Math.sqrt(mean(gains.map((value) => (value - gain) ** 2)) / (gains.length - 1));
}

interface Choice {
  weights: RankerWeights;
  trials: readonly Trial[];
  scores: number[];
}

function tried(weights: RankerWeights, trials: readonly Trial[]): Choice {
  return { weights, trials, scores: groupScores(trials, weights, TUNING_CUTOFF) };
}

/** The rival that surely gains most over `current`, or `current` if none surely gains. */
function bestOf(current: Choice, rivals: readonly Choice[], margin: number): Choice {
  const gains = rivals.map(({ scores }) => assuredGain(scores, current.scores, margin));
  const most = Math.max(...gains);
  return most > 0 ? rivals[gains.indexOf(most)] : current;
}

/**
 * Coordinate ascent from `start`. A step is taken only if it gains more than `margin` standard errors. Softening
 * changes the votes themselves, so it is settled first, with `trialsUnder` counting them afresh.
 */
export function chooseWeights(
  trialsUnder: (weights: RankerWeights) => Trial[],
  start: RankerWeights,
  margin: number,
): { weights: RankerWeights; ndcg: number } {
  let best = tried(start, trialsUnder(start));
  const isUsed = (name: Name): boolean => best.trials.some((trial) => trial.uses(name));
  if (isUsed("artistListeners")) {
    const flipped = { ...start, softened: 1 - start.softened };
    best = bestOf(best, [tried(flipped, trialsUnder(flipped))], margin);
  }
  if (isUsed("closeness")) {
    // Sharpness is judged by the vectors alone, where the evidence cannot mask it.
    const alone = (sharpness: number): Choice =>
      tried({ ...start, ...CLOSENESS_ONLY, sharpness }, best.trials);
    const { sharpness } = bestOf(alone(start.sharpness), SHARPNESSES.map(alone), margin).weights;
    best = tried({ ...best.weights, sharpness }, best.trials);
  }
  const names = (["closeness", "popularity", ...CHANNELS] as const).filter(isUsed);
  for (let pass = 0, before; pass < MAX_PASSES && best !== before; pass++) {
    before = best;
    for (const name of names) {
      const { weights, trials } = best;
      const rivals = alternatives(name, weights[name]).map((value) =>
        tried({ ...weights, [name]: value }, trials),
      );
      best = bestOf(best, rivals, margin);
    }
  }
  return { weights: best.weights, ndcg: mean(groupScores(best.trials, best.weights, CUTOFF)) };
}
