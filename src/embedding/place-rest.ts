import { vectorOf, type Embedding } from "../core/embedding.js";
import type { Entities } from "../core/entities.js";
import type { LinkSet } from "../core/links.js";
import { transpose, type Rows } from "../core/rows.js";
import { seedFromText } from "../math/random.js";
import { placePoint, type WeightedPoint } from "./place.js";
import { X } from "./x.js";

/** An embedding in the making. `placed` is 1 for each entity that has its point. */
export interface Placement {
  embedding: Embedding;
  placed: Uint8Array;
}

/** Rows of entities that are tied together, and how strongly each pair is. */
interface Ties extends Rows {
  strength: (at: number) => number;
}

/** With nothing to tie it to the rest, an entity goes this deep, where it is nobody's neighbour. */
const ORPHAN_DEPTH = 12;
/** A track's artist, or an artist's genre, counts as much as being this share of a station. */
const FACT_STRENGTH = 0.002;

/** The same ties, seen from both ends. */
function bothWays(ties: Ties, count: number): Ties[] {
  const { offsets, items, positions } = transpose(ties, count);
  return [ties, { offsets, items, strength: (at) => ties.strength(positions[at]) }];
}

/** Ties each candidate to its station by its share of that station's scores, since scores of two stations do not compare. */
function byShare({ offsets, items, scores }: Rows & { scores: Float64Array }): Ties {
  const shares = new Float32Array(items.length);
  for (let row = 0; row + 1 < offsets.length; row++) {
    let total = 0;
    for (let at = offsets[row]; at < offsets[row + 1]; at++) total += scores[at];
    for (let at = offsets[row]; at < offsets[row + 1]; at++)
      shares[at] = Math.max(scores[at] / total || 0, 1e-30);
  }
  return { offsets, items, strength: (at) => shares[at] };
}

/**
 * Gives a point to every entity that lacks one, from whatever ties it to those that have one: candidates that
 * missed the threshold or were pruned, performers and the catalogue. Each round reaches one tie farther.
 */
export function placeRest(
  { embedding, placed }: Placement,
  entities: Entities,
  linkSet: LinkSet,
  wanted?: Uint8Array,
): void {
  const count = placed.length;
  let waiting = [...placed.keys()].filter((entity) => !placed[entity] && (!wanted || wanted[entity]));
  if (waiting.length === 0) return;
  const facts = [entities.performers, linkSet.catalogue].map((rows) => ({
    ...rows,
    strength: () => FACT_STRENGTH,
  }));
  const ties = [byShare(linkSet.candidates), byShare(linkSet.artistSums), ...facts].flatMap((one) =>
    bothWays(one, count),
  );
  const place = (entity: number, neighbours: WeightedPoint[], offset?: number): void =>
    embedding.vectors.set(
      placePoint(neighbours, seedFromText(entities.keys[entity]), offset),
      entity * embedding.rank,
    );

  for (let before = Infinity; waiting.length < before;) {
    before = waiting.length;
    const reached = waiting.filter((entity) => {
      const neighbours: WeightedPoint[] = [];
      for (const { offsets, items, strength } of ties) {
        for (let at = offsets[entity]; at < offsets[entity + 1]; at++) {
          if (placed[items[at]])
            neighbours.push({ vector: vectorOf(embedding, items[at]), weight: strength(at) });
        }
      }
      if (neighbours.length > 0) place(entity, neighbours, X.offset);
      return neighbours.length > 0;
    });
    for (const entity of reached) placed[entity] = 1;
    waiting = waiting.filter((entity) => !placed[entity]);
  }
  const origin = [{ vector: new Float32Array(embedding.rank), weight: 1 }];
  for (const entity of waiting) place(entity, origin, ORPHAN_DEPTH);
}
