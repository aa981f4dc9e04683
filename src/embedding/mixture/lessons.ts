import type { Rows } from "../../core/rows.js";
import { sum } from "../../math/arrays.js";
import type { Random } from "../../math/random.js";
import { aliasTable } from "../alias-table.js";

/**
 * A vote grows with the audience to this power times the sharpness. Training draws its negatives in the same
 * proportion, so distance is left to say what popularity does not.
 */
export const FAME_PER_SHARPNESS = 0.3;

/** Draws a number from `start` on, each in proportion to its weight. */
export interface Urn {
  start: number;
  odds: Float64Array;
  aliases: Uint32Array;
}

/** One source of training steps. Its arrays are shared between threads. */
export interface Lesson {
  /** How many steps of an epoch it takes. */
  steps: number;
  /** The most voters in one step. */
  size: number;
  /** Draws a basket or a link. */
  examples: Urn;
  negatives: Urn;
  /** Baskets, as rows of points, or else links, as an anchor and a target each. */
  source: Rows | { anchors: Uint32Array; targets: Uint32Array };
}

export function shared<List extends Uint32Array | Float64Array>(list: List): List {
  const copy = new (list.constructor as new (buffer: SharedArrayBuffer) => List)(
    new SharedArrayBuffer(list.byteLength),
  );
  copy.set(list);
  return copy;
}

export function urnOf(weights: Float32Array, start = 0): Urn {
  const { odds, aliases } = aliasTable(weights);
  return { start, odds: shared(odds), aliases: shared(aliases) };
}

export function draw({ start, odds, aliases }: Urn, random: Random): number {
  const slot = Math.floor(random() * odds.length);
  return start + (random() < odds[slot] ? slot : aliases[slot]);
}

/**
 * A lesson in which the members of a basket predict one another. `weights` says how many members of each basket an
 * epoch predicts. How often it meets each point is added to `meetings`.
 */
export function basketLesson(
  baskets: Rows,
  weights: Float32Array,
  size: number,
  negatives: Urn,
  meetings: Float32Array,
): Lesson {
  const { offsets, items } = baskets;
  const visits = weights.map((weight, basket) => {
    const length = offsets[basket + 1] - offsets[basket];
    if (length < 2) return 0;
    for (let at = offsets[basket]; at < offsets[basket + 1]; at++)
      meetings[items[at]] += (2 * weight) / length;
    return weight / Math.min(size, length);
  });
  const source = { offsets: shared(offsets), items: shared(items) };
  return { steps: sum(visits), size, examples: urnOf(visits), negatives, source };
}

/** A lesson in which each parent predicts its children. `weights` says how often an epoch does so for each link. */
export function linkLesson(
  { anchors, targets, weights }: { anchors: Uint32Array; targets: Uint32Array; weights: Float32Array },
  size: number,
  negatives: Urn,
  meetings: Float32Array,
): Lesson {
  weights.forEach((weight, link) => {
    meetings[anchors[link]] += weight;
    meetings[targets[link]] += weight;
  });
  const source = { anchors: shared(anchors), targets: shared(targets) };
  return { steps: sum(weights) / size, size, examples: urnOf(weights), negatives, source };
}
