import { Outcome, type JudgedRows } from "../core/links.js";
import type { Standing } from "./explanation.js";

export type Siblings = Omit<JudgedRows, "offsets">;

const MAX_SCORES_SHOWN = 200;
const NEIGHBOURS_EACH_WAY = 3;

/** Where the candidate at position `at` stands among its siblings. */
export function standingOf({ items, scores, outcomes }: Siblings, at: number): Standing {
  const order = Array.from(items.keys()).sort((a, b) => scores[b] - scores[a] || a - b);
  const rankOf = (position: number): number =>
    order.findIndex((other) => scores[other] === scores[position]) + 1;
  const place = order.indexOf(at);
  const shown = Math.min(order.length, MAX_SCORES_SHOWN);
  const stride = (order.length - 1) / Math.max(1, shown - 1);
  return {
    rank: rankOf(at),
    siblingCount: items.length,
    linkedCount: outcomes.filter((outcome) => outcome === Outcome.linked).length,
    scores: Array.from({ length: shown }, (_, step) => scores[order[Math.round(step * stride)]]),
    neighbours: order
      .slice(Math.max(0, place - NEIGHBOURS_EACH_WAY), place + NEIGHBOURS_EACH_WAY + 1)
      .map((position) => ({
        entity: items[position],
        rank: rankOf(position),
        score: scores[position],
        linked: outcomes[position] === Outcome.linked,
      })),
  };
}

/**
 * The sibling's score that a candidate below the threshold has to beat. It can exceed the threshold, because a
 * candidate that rises past the percentile moves it up by one place.
 */
export function scoreToBeat(scores: Float64Array, percent: number): number {
  return scores.toSorted()[Math.floor(((scores.length - 1) * percent) / 100) + 1] ?? Infinity;
}
