import type { VoteRows } from "../../core/ranker-model.js";
import { Tally } from "../../math/tally.js";

export interface RowRecipe {
  /** Rows are made for the entities below this one. */
  rowCount: number;
  entityCount: number;
  /** The most votes that a row keeps. */
  limit: (row: number) => number;
  /**
   * Adds a row's votes to `tally`. If it returns a number, the votes that are kept are scaled to that Euclidean
   * length, so that one seed has as much say as another.
   */
  count: (row: number, tally: Tally) => number | undefined;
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
      const length = count(row, tally.reset(entityCount));
      const heap = tally.heap();
      let squares = 0;
      while (heap.size > 0 && end < offsets[row] + room) {
        items[end] = heap.pop();
        if (items[end] === row) continue;
        strengths[end++] = heap.score;
        squares += heap.score ** 2;
      }
      const scale = length === undefined ? 1 : length / Math.sqrt(squares);
      for (let at = offsets[row]; at < end; at++) strengths[at] *= scale;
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

/** Adds `weight` times the strongest `limit` votes of a row to `tally`. */
export function castRow(tally: Tally, votes: VoteRows, row: number, weight: number, limit = Infinity): void {
  const length = Math.min(rowLength(votes, row), limit);
  if (length === 0) return;
  const { items, strengths, offsets } = votes;
  for (let at = offsets[row], end = at + length; at < end; at++) tally.add(items[at], weight * strengths[at]);
}

/** A table of one row, row 0. */
export function singleRow(votes: readonly { entity: number; strength: number }[]): VoteRows {
  return {
    offsets: Uint32Array.of(0, votes.length),
    items: Uint32Array.from(votes, ({ entity }) => entity),
    strengths: Float32Array.from(votes, ({ strength }) => strength),
  };
}
