import type { VoteRows } from "../../core/ranker-model.js";
import { Tally } from "../../math/tally.js";

export interface RowRecipe {
  /** Rows are made for the entities below this one. */
  rowCount: number;
  entityCount: number;
  /** The most votes that a row keeps. */
  limit: (row: number) => number;
  /** Adds a row's votes to `tally`. */
  count: (row: number, tally: Tally) => void;
}

/** Keeps the strongest votes of each row. No entity votes for itself. */
export function voteRows({ rowCount, entityCount, limit, count }: RowRecipe): VoteRows {
  let capacity = 0;
  for (let row = 0; row < rowCount; row++) capacity += limit(row);
  const offsets = new Uint32Array(rowCount + 1);
  const items = new Uint32Array(capacity);
  const strengths = new Float32Array(capacity);
  const tally = new Tally();
  let end = 0;
  for (let row = 0; row < rowCount; row++) {
    const room = limit(row);
    if (room > 0) {
      count(row, tally.reset(entityCount));
      for (const heap = tally.heap(); heap.size > 0 && end < offsets[row] + room;) {
        items[end] = heap.pop();
        if (items[end] !== row) strengths[end++] = heap.score;
      }
    }
    offsets[row + 1] = end;
  }
  return { offsets, items: items.slice(0, end), strengths: strengths.slice(0, end) };
}

export function rowLength({ offsets }: Pick<VoteRows, "offsets">, row: number): number {
  return row + 1 < offsets.length ? offsets[row + 1] - offsets[row] : 0;
}

/** Calls `visit` for the strongest `limit` votes of a row. */
export function eachVote(
  votes: VoteRows,
  row: number,
  visit: (entity: number, strength: number) => void,
  limit = Infinity,
): void {
  const length = Math.min(rowLength(votes, row), limit);
  for (let at = 0, start = votes.offsets[row]; at < length; at++) {
    visit(votes.items[start + at], votes.strengths[start + at]);
  }
}

/** Adds `weight` times the votes of a row to `tally`. */
export function castRow(tally: Tally, votes: VoteRows, row: number, weight: number): void {
  const length = rowLength(votes, row);
  if (length === 0) return;
  const { items, strengths, offsets } = votes;
  for (let at = offsets[row], end = at + length; at < end; at++) tally.add(items[at], weight * strengths[at]);
}

export function strengthsOf({ offsets, strengths }: VoteRows, row: number): Float32Array {
  return strengths.subarray(offsets[row], offsets[row + 1]);
}

/** Divides the votes of a row by `divisor`, in place. */
export function scaleRow({ offsets, strengths }: VoteRows, row: number, divisor: number): void {
  for (let at = offsets[row]; at < offsets[row + 1]; at++) strengths[at] /= divisor;
}
