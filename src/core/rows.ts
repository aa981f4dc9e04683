import { bisect } from "./bisect.js";

/** Compressed sparse rows: row `r` holds `items[offsets[r]]` up to, not including, `items[offsets[r + 1]]`. */
export interface Rows {
  offsets: Uint32Array;
  items: Uint32Array;
}

/** A typed array answers an index out of range with `undefined`, which `subarray` would take to mean "everything". */
export function checkIndex(index: number, count: number): void {
  if (index >>> 0 !== index || index >= count)
    throw new RangeError(`Expected an index from 0 to ${count - 1}, got ${index}.`);
}

export function rowOf({ offsets, items }: Rows, row: number): Uint32Array {
  checkIndex(row, offsets.length - 1);
  return items.subarray(offsets[row], offsets[row + 1]);
}

export function rowsFrom(lists: readonly (readonly number[])[]): Rows {
  const offsets = new Uint32Array(lists.length + 1);
  lists.forEach((list, row) => (offsets[row + 1] = offsets[row] + list.length));
  const items = new Uint32Array(offsets[lists.length]);
  lists.forEach((list, row) => items.set(list, offsets[row]));
  return { offsets, items };
}

/** Position in `items` of `item` within a row that is sorted ascending, or -1. */
export function positionInRow({ offsets, items }: Rows, row: number, item: number): number {
  checkIndex(row, offsets.length - 1);
  const position = bisect(offsets[row], offsets[row + 1], (at) => items[at] >= item);
  return position < offsets[row + 1] && items[position] === item ? position : -1;
}

/** Swaps rows and columns. New rows are ascending; `positions` says where each entry stood in `rows.items`. */
export function transpose(rows: Rows, columnCount: number): Rows & { positions: Uint32Array } {
  const offsets = new Uint32Array(columnCount + 1);
  for (let at = 0; at < rows.items.length; at++) offsets[rows.items[at] + 1]++;
  for (let column = 0; column < columnCount; column++) offsets[column + 1] += offsets[column];
  const next = offsets.slice(0, columnCount);
  const items = new Uint32Array(rows.items.length);
  const positions = new Uint32Array(rows.items.length);
  for (let row = 0; row + 1 < rows.offsets.length; row++) {
    for (let at = rows.offsets[row]; at < rows.offsets[row + 1]; at++) {
      const to = next[rows.items[at]]++;
      items[to] = row;
      positions[to] = at;
    }
  }
  return { offsets, items, positions };
}
