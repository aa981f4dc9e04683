import { cached } from "../core/cached.js";
import type { Band } from "../math/band.js";
import { percentile } from "../math/distributions.js";
import type { Random } from "../math/random.js";
import type { Case } from "../ranking/validation/hold-out.js";
import { ndcg } from "../ranking/validation/ndcg.js";

export const METRICS = ["ndcg", "recall", "coverage", "novelty"] as const;
/** A metric is null where the slice has no held-out item, or no recommended one, to measure it on. */
export type Metrics = Record<(typeof METRICS)[number], Band | null>;

/** A part of the catalogue. Lists stay as they were served: only this part's items count in them. */
export interface Slice {
  has: (entity: number) => boolean;
  size: number;
}

export interface Judged {
  cases: readonly Case[];
  /** The recommendations for each case. */
  lists: readonly (readonly number[])[];
  /** −log₂ of an entity's share of the training audience. */
  surprise: (entity: number) => number;
}

const RESAMPLES = 400;

/** A ratio's parts for one listener or station. */
type Fraction = [sum: number, count: number];

type GroupSums = Record<"ndcg" | "recall" | "novelty", Fraction> & { shown: number[] };

function ratio(fractions: readonly Fraction[], drawn: readonly number[]): number {
  let [sum, count] = [0, 0];
  for (const group of drawn) {
    sum += fractions[group][0];
    count += fractions[group][1];
  }
  return sum / count;
}

/** Resamples listeners or stations. The spread is centred on the figure, since repeats can only lower coverage. */
function bootstrap(groupCount: number, measure: (drawn: number[]) => number, random: Random): Band | null {
  const groups = Array.from({ length: groupCount }, (_, group) => group);
  const value = measure(groups);
  if (Number.isNaN(value)) return null;
  const resampled = Float64Array.from({ length: RESAMPLES }, () =>
    measure(groups.map(() => Math.floor(random() * groupCount))),
  ).filter((figure) => !Number.isNaN(figure));
  const [low, middle, high] = [2.5, 50, 97.5].map((rank) => percentile(resampled, rank));
  return { value, low: Math.max(0, value + low - middle), high: value + high - middle };
}

export function measureLists({ cases, lists, surprise }: Judged, slice: Slice, random: Random): Metrics {
  const byGroup = new Map<number, GroupSums>();
  const slots = new Map<number, number>();
  const add = (fraction: Fraction, value: number): void => {
    fraction[0] += value;
    fraction[1]++;
  };
  cases.forEach(({ group, relevant }, at) => {
    const sums = cached(byGroup, group, (): GroupSums => ({
      ndcg: [0, 0],
      recall: [0, 0],
      novelty: [0, 0],
      shown: [],
    }));
    const answers = new Set([...relevant].filter(slice.has));
    if (answers.size > 0) {
      add(sums.ndcg, ndcg(lists[at], answers));
      add(sums.recall, lists[at].filter((entity) => answers.has(entity)).length / answers.size);
    }
    for (const entity of lists[at].filter(slice.has)) {
      add(sums.novelty, surprise(entity));
      sums.shown.push(cached(slots, entity, () => slots.size));
    }
  });
  const groups = [...byGroup.values()];
  const meanOf = (metric: "ndcg" | "recall" | "novelty"): Band | null => {
    const fractions = groups.map((group) => group[metric]);
    return bootstrap(groups.length, (drawn) => ratio(fractions, drawn), random);
  };
  const coverage = (drawn: number[]): number => {
    const isShown = new Uint8Array(slots.size);
    for (const group of drawn) for (const slot of groups[group].shown) isShown[slot] = 1;
    return isShown.reduce((sum, shown) => sum + shown, 0) / slice.size;
  };
  return {
    ndcg: meanOf("ndcg"),
    recall: meanOf("recall"),
    coverage: bootstrap(groups.length, coverage, random),
    novelty: meanOf("novelty"),
  };
}
