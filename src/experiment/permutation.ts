import { sum } from "../math/arrays.js";
import type { Random } from "../math/random.js";

/** Sums in another order differ in their last digits. Within this share of the values' size they count as equal. */
const TIE_TOLERANCE = 1e-12;

export interface PermutationTest {
  /** The treatment's mean minus the control's. */
  difference: number;
  /** Two-sided: twice the smaller tail, counting the observed split as one of the shuffles. */
  pValue: number;
  /** The difference under each shuffle of the labels. */
  shuffled: Float64Array;
}

export function permutationTest(
  treatment: readonly number[],
  control: readonly number[],
  shuffles: number,
  random: Random,
): PermutationTest {
  const pool = Float64Array.from([...treatment, ...control]);
  const total = sum(pool);
  const differenceAt = (treatmentSum: number): number =>
    treatmentSum / treatment.length - (total - treatmentSum) / control.length;
  const difference = differenceAt(sum(treatment));
  const tolerance = TIE_TOLERANCE * pool.reduce((largest, value) => Math.max(largest, Math.abs(value)), 0);

  // One group's sum fixes the other's, so each shuffle draws only the smaller group.
  const drawn = Math.min(treatment.length, control.length);
  const shuffled = new Float64Array(shuffles);
  let atLeast = 1;
  let atMost = 1;
  for (let round = 0; round < shuffles; round++) {
    let drawnSum = 0;
    for (let at = 0; at < drawn; at++) {
      const pick = at + Math.floor(random() * (pool.length - at));
      const value = pool[pick];
      pool[pick] = pool[at];
      pool[at] = value;
      drawnSum += value;
    }
    shuffled[round] = differenceAt(drawn === treatment.length ? drawnSum : total - drawnSum);
    if (shuffled[round] >= difference - tolerance) atLeast++;
    if (shuffled[round] <= difference + tolerance) atMost++;
  }
  return { difference, pValue: Math.min(1, (2 * Math.min(atLeast, atMost)) / (shuffles + 1)), shuffled };
}
