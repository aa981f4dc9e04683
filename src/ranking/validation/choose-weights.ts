import { cached } from "../../core/cached.js";
import { CHANNELS, type RankerWeights } from "../../core/ranker-model.js";
import { DEFAULT_WEIGHTS } from "../weights.js";
import { SHARPNESSES, type Trial } from "./trials.js";

/** A longer list than is reported gives a steadier signal. */
const TUNING_CUTOFF = 20;
const MAX_PASSES = 3;
/** A weight may stray this far from its default either way, so that no source of evidence is ever silenced. */
const MAX_RATIO = 16;
const MAX_POPULARITY = 0.6;

type Name = keyof RankerWeights;

function alternatives(name: Name, value: number): number[] {
  if (name === "sharpness") return SHARPNESSES.filter((other) => other !== value);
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
export function groupScores(trials: readonly Trial[], weights: RankerWeights, cutoff: number): number[] {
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

/** Coordinate ascent from `start`. A step is taken only if it gains more than `margin` standard errors. */
export function chooseWeights(trials: readonly Trial[], start: RankerWeights, margin: number): RankerWeights {
  const names = (["closeness", "sharpness", "popularity", ...CHANNELS] as const).filter((name) =>
    trials.some((trial) => trial.uses(name)),
  );
  let best = { weights: start, scores: groupScores(trials, start, TUNING_CUTOFF) };
  for (let pass = 0, before; pass < MAX_PASSES && best !== before; pass++) {
    before = best;
    for (const name of names) {
      const current = best;
      let bestGain = 0;
      for (const value of alternatives(name, current.weights[name])) {
        const weights = { ...current.weights, [name]: value };
        const scores = groupScores(trials, weights, TUNING_CUTOFF);
        const gain = assuredGain(scores, current.scores, margin);
        if (gain > bestGain) [best, bestGain] = [{ weights, scores }, gain];
      }
    }
  }
  return best.weights;
}
