import { transpose, type Rows } from "../core/rows.js";
import type { LinkGroup } from "./trainer-options.js";

/** A row per point, holding its targets in ascending order. */
export function targetRows(groups: readonly LinkGroup[], pointCount: number): Rows {
  const offsets = new Uint32Array(pointCount + 1);
  for (const { targets } of groups)
    for (let link = 0; link < targets.length; link++) offsets[targets[link] + 1]++;
  for (let point = 0; point < pointCount; point++) offsets[point + 1] += offsets[point];
  const next = offsets.slice();
  const items = new Uint32Array(offsets[pointCount]);
  for (const { anchors, targets } of groups) {
    for (let link = 0; link < targets.length; link++) items[next[targets[link]]++] = anchors[link];
  }
  return transpose({ offsets, items }, pointCount);
}
