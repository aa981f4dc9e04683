import { vectorOf, type Embedding } from "../core/embedding.js";
import type { Links } from "../core/links.js";

/** The build before, from whose vectors a rebuild sets out. */
export interface WarmStart {
  embedding: Embedding;
  /** For each entity, its index in that build, or -1. */
  from: Int32Array;
  links: Links;
}

/** Scores that differ by less than this share were only rounded differently. */
const SCORE_TOLERANCE = 1e-9;

/**
 * For each entity, the share of its links that changed, from 0 to 1. A link that was gained or lost counts in full,
 * and any other by the relative change in its score.
 */
export function linkChange(links: Links, { from, links: old }: WarmStart): Float32Array {
  const oldCount = old.offsets.length - 1;
  const to = new Int32Array(oldCount).fill(-1);
  from.forEach((before, entity) => before >= 0 && (to[before] = entity));
  const changed = new Float64Array(from.length);
  const total = new Float64Array(from.length);
  const tally = (entity: number, change: number): void => {
    if (entity < 0) return;
    changed[entity] += change;
    total[entity]++;
  };

  const seen = new Uint8Array(old.items.length);
  const oldPosition = new Int32Array(oldCount).fill(-1);
  from.forEach((before, parent) => {
    const [start, end] = before < 0 ? [0, 0] : [old.offsets[before], old.offsets[before + 1]];
    for (let at = start; at < end; at++) oldPosition[old.items[at]] = at;
    for (let at = links.offsets[parent]; at < links.offsets[parent + 1]; at++) {
      const child = links.items[at];
      const was = from[child] < 0 ? -1 : oldPosition[from[child]];
      let change = 1;
      if (was >= start && was < end) {
        seen[was] = 1;
        change = Math.abs(links.scores[at] - old.scores[was]) / Math.max(links.scores[at], old.scores[was]);
        if (!(change > SCORE_TOLERANCE)) change = 0;
      }
      tally(parent, change);
      tally(child, change);
    }
  });
  for (let before = 0; before < oldCount; before++) {
    for (let at = old.offsets[before]; at < old.offsets[before + 1]; at++) {
      if (seen[at]) continue;
      tally(to[before], 1);
      tally(to[old.items[at]], 1);
    }
  }
  return Float32Array.from(total, (count, entity) => changed[entity] / (count || 1));
}

/** Copies the vectors of the entities that had links before and still have some, and marks them as placed. */
export function carryOver(
  { embedding, placed }: { embedding: Embedding; placed: Uint8Array },
  warm: WarmStart,
  linked: Uint8Array,
): void {
  const wasLinked = linkedEntities(warm.links);
  warm.from.forEach((before, entity) => {
    if (before < 0 || !linked[entity] || !wasLinked[before]) return;
    embedding.vectors.set(vectorOf(warm.embedding, before), entity * embedding.rank);
    placed[entity] = 1;
  });
}

/** 1 for each entity at either end of a link. */
export function linkedEntities({ offsets, items }: Links): Uint8Array {
  const linked = new Uint8Array(offsets.length - 1).map((_, parent) =>
    Number(offsets[parent + 1] > offsets[parent]),
  );
  for (let at = 0; at < items.length; at++) linked[items[at]] = 1;
  return linked;
}
