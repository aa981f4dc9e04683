import jStat from "jstat";
import { HorotoneError } from "../core/errors.js";
import { sum } from "../math/arrays.js";
import type { Band } from "../math/band.js";
import { seededRandom } from "../math/random.js";
import type { Variant } from "./assign.js";
import { permutationTest } from "./permutation.js";

/** A split this unlikely points to a fault in assignment or logging, not to chance. */
const SKEW_P_VALUE = 0.001;
const HISTOGRAM_BINS = 50;

export interface ListenerOutcome {
  variant: string;
  /** The outcome in each week. The one key is "" where the file has no weeks. */
  weeks: Map<string, number>;
}

export interface Comparison {
  treatment: Band;
  control: Band;
  /** The treatment's mean over the control's, minus 1. Null where the control's mean is 0. */
  lift: Band | null;
}

export interface ExperimentResult extends Comparison {
  variants: { name: string; role: "treatment" | "control"; listeners: number; expectedShare: number }[];
  difference: number;
  shuffles: number;
  pValue: number;
  split: { pValue: number; skewed: boolean };
  weeks: (Comparison & { week: string })[];
  histogram: { from: number; to: number; count: number }[];
}

function meanOf(values: readonly number[]): { mean: number; error: number } {
  const mean = sum(values) / values.length;
  const variance = sum(values.map((value) => (value - mean) ** 2)) / (values.length - 1);
  return { mean, error: Math.sqrt(variance / values.length) };
}

function band(value: number, error: number, sampleSize: number): Band {
  const reach = jStat.studentt.inv(0.975, sampleSize - 1) * error;
  return { value, low: value - reach, high: value + reach };
}

/** Student's t bands for the means, and the delta method for their ratio. */
function compare([treatment, control]: number[][]): Comparison {
  const [a, b] = [meanOf(treatment), meanOf(control)];
  const ratio = a.mean / b.mean;
  const ratioError = Math.hypot(a.error, ratio * b.error) / Math.abs(b.mean);
  return {
    treatment: band(a.mean, a.error, treatment.length),
    control: band(b.mean, b.error, control.length),
    lift: b.mean === 0 ? null : band(ratio - 1, ratioError, Math.min(treatment.length, control.length)),
  };
}

function histogramOf(values: Float64Array): ExperimentResult["histogram"] {
  const sorted = values.toSorted();
  const width = (sorted[sorted.length - 1] - sorted[0]) / HISTOGRAM_BINS || 1;
  const bins = Array.from({ length: HISTOGRAM_BINS }, (_, at) => ({
    from: sorted[0] + at * width,
    to: sorted[0] + (at + 1) * width,
    count: 0,
  }));
  for (const value of sorted)
    bins[Math.min(HISTOGRAM_BINS - 1, Math.floor((value - sorted[0]) / width))].count++;
  return bins;
}

/** Pearson's chi-square test of the listeners counted against the shares intended. */
function splitPValue(sizes: number[], variants: readonly Variant[]): number {
  const total = sizes[0] + sizes[1];
  const chiSquare = sum(variants.map(({ share }, at) => (sizes[at] - share * total) ** 2 / (share * total)));
  return 2 * jStat.normal.cdf(-Math.sqrt(chiSquare), 0, 1);
}

/**
 * Compares the first variant with the second. The listener is the unit, since that is what was assigned: the test
 * takes each listener's total, and a week without a row counts as 0.
 */
export function analyseExperiment(
  outcomes: readonly ListenerOutcome[],
  variants: readonly Variant[],
  { shuffles, seed }: { shuffles: number; seed: number },
): ExperimentResult {
  const groups = variants.map(({ name }) => outcomes.filter(({ variant }) => variant === name));
  const sizes = groups.map((group) => group.length);
  if (sizes.some((size) => size < 2)) {
    const found = variants.map(({ name }, at) => `${name} has ${sizes[at]}`).join(" and ");
    throw new HorotoneError("BAD_INPUT_FILE", `Each variant needs at least two listeners, but ${found}.`);
  }
  const totals = groups.map((group) => group.map(({ weeks }) => sum([...weeks.values()])));
  const { difference, pValue, shuffled } = permutationTest(
    totals[0],
    totals[1],
    shuffles,
    seededRandom(seed),
  );
  const weekNames = [...new Set(outcomes.flatMap(({ weeks }) => [...weeks.keys()]))].filter(
    (week) => week !== "",
  );
  const splitP = splitPValue(sizes, variants);
  return {
    variants: variants.map(({ name, share }, at) => ({
      name,
      role: at === 0 ? "treatment" : "control",
      listeners: sizes[at],
      expectedShare: share,
    })),
    ...compare(totals),
    difference,
    shuffles,
    pValue,
    split: { pValue: splitP, skewed: splitP < SKEW_P_VALUE },
    weeks: weekNames.sort(new Intl.Collator("en", { numeric: true }).compare).map((week) => ({
      week,
      ...compare(groups.map((group) => group.map(({ weeks }) => weeks.get(week) ?? 0))),
    })),
    histogram: histogramOf(shuffled),
  };
}
