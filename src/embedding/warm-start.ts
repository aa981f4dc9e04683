import { vectorOf, type Embedding } from "../core/embedding.js";
import type { Links } from "../core/links.js";
import { linkedEntities, type Evidence } from "./evidence.js";
import { centreOnTies } from "./place-rest.js";
import type { TrainingGraph } from "./trainer-options.js";

/** The build before, from whose vectors a rebuild sets out. */
export interface WarmStart {
  embedding: Embedding;
  /** For each entity, its index in that build, or -1. */
  from: Int32Array;
  links: Links;
  plays: Float64Array;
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

/**
 * Where the `trained` entities set out, and how freely they move. One that was trained before keeps its point and
 * moves in proportion to the change in its links, so unchanged data gives unchanged vectors. A new one begins among
 * its ties and moves freely.
 */
export function resume(
  evidence: Evidence,
  warm: WarmStart,
  trained: Uint32Array,
): Pick<TrainingGraph, "start" | "mobility"> {
  const { rank } = warm.embedding;
  const embedding = { rank, vectors: new Float32Array(warm.from.length * rank) };
  const placed = new Uint8Array(warm.from.length);
  const wasLinked = linkedEntities(warm.links);
  for (const entity of trained) {
    if (!wasLinked[warm.from[entity]]) continue;
    embedding.vectors.set(vectorOf(warm.embedding, warm.from[entity]), entity * rank);
    placed[entity] = 1;
  }
  centreOnTies({ embedding, placed }, evidence, trained);

  const start = new Float32Array(trained.length * rank);
  trained.forEach((entity, point) => start.set(vectorOf(embedding, entity), point * rank));
  const change = linkChange(evidence.links, warm);
  return { start, mobility: Float32Array.from(trained, (entity) => change[entity]) };
}
