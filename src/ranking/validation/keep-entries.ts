import type { Rows } from "../../core/rows.js";

/** The same rows with only some entries. `positions` says where each stood in `rows.items`. */
export function keepEntries(
  rows: Rows,
  keep: (position: number, row: number) => boolean,
): Rows & { positions: Uint32Array } {
  const offsets = new Uint32Array(rows.offsets.length);
  const kept = new Uint32Array(rows.items.length);
  let end = 0;
  for (let row = 0; row + 1 < offsets.length; row++) {
    for (let at = rows.offsets[row]; at < rows.offsets[row + 1]; at++) if (keep(at, row)) kept[end++] = at;
    offsets[row + 1] = end;
  }
  const positions = kept.subarray(0, end);
  return { offsets, items: positions.map((at) => rows.items[at]), positions };
}
