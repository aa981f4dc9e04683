import { kindRange, type Entities } from "../core/entities.js";
import type { Links, LinkSet } from "../core/links.js";
import { X } from "./x.js";

/**
 * How much each link counts in training, aligned with `links.items`. A parent's weight grows with the root of its
 * plays, and is shared among its children by how much more they score there than their popularity explains.
 */
export function linkWeights(entities: Entities, links: Links, { candidates }: LinkSet): Float32Array {
  const { offsets, items, scores } = links;
  const count = entities.keys.length;
  const firstTrack = kindRange(entities, "Track").start;
  const hits = new Float64Array(count);
  for (let parent = 0; parent < firstTrack; parent++) {
    for (let at = candidates.offsets[parent]; at < candidates.offsets[parent + 1]; at++)
      hits[parent] += candidates.hits[at];
  }

  /** Each link's part of its parent's total, among the links to tracks or among the others. */
  const shares = (value: (at: number) => number): Float32Array => {
    const result = new Float32Array(items.length);
    const values = new Float64Array(items.length);
    for (let parent = 0; parent < firstTrack; parent++) {
      const totals = [0, 0];
      for (let at = offsets[parent]; at < offsets[parent + 1]; at++)
        totals[Number(items[at] >= firstTrack)] += values[at] = value(at) + 1e-60;
      for (let at = offsets[parent]; at < offsets[parent + 1]; at++)
        result[at] = values[at] / totals[Number(items[at] >= firstTrack)];
    }
    return result;
  };

  const scoreShares = shares((at) => scores[at]);
  const popularity = new Float64Array(count).fill(1e-9);
  for (let parent = 0; parent < firstTrack; parent++) {
    for (let at = offsets[parent]; at < offsets[parent + 1]; at++)
      popularity[items[at]] += hits[parent] * scoreShares[at];
  }
  const weights = shares(
    (at) => (hits[0] < 0 ? 1 : scores[at] / (popularity[items[at]] + 1) ** X.pop) ** X.pow,
  );
  let [sum, n] = [0, 0];
  for (let parent = 0; parent < firstTrack; parent++) {
    if (!hits[parent]) continue;
    for (let at = offsets[parent]; at < offsets[parent + 1]; at++, n++)
      sum += weights[at] *= hits[parent] ** X.mass * (items[at] >= firstTrack ? 1 : X.art);
  }
  for (let parent = 0; parent < firstTrack; parent++) {
    for (let at = offsets[parent]; at < offsets[parent + 1]; at++)
      weights[at] = hits[parent] ? X.floor + (weights[at] * n) / sum : X.cat;
  }
  return weights;
}
