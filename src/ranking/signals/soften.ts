import type { ByKind, EvidenceTables, RankedKind, RankerWeights, VoteRows } from "../../core/ranker-model.js";

/** With the 0.3 that the votes already have, this makes them cosines. */
const FURTHER_DISCOUNT = 0.2;

function softened(votes: VoteRows, audience: Float32Array): VoteRows {
  const { offsets, items } = votes;
  const discounts = audience.map((count) => (count + 1) ** -FURTHER_DISCOUNT);
  const strengths = new Float32Array(items.length);
  for (let row = 0; row + 1 < offsets.length; row++) {
    let [before, after] = [0, 0];
    for (let at = offsets[row]; at < offsets[row + 1]; at++) {
      strengths[at] = Math.sqrt(votes.strengths[at]) * discounts[items[at]];
      before += votes.strengths[at] ** 2;
      after += strengths[at] ** 2;
    }
    const scale = Math.sqrt(before / after);
    for (let at = offsets[row]; at < offsets[row + 1]; at++) strengths[at] *= scale;
  }
  return { offsets, items, strengths };
}

/**
 * Co-listening votes are squared rates, which hushes the chance overlaps of sparse data. Where histories are long,
 * plain cosines do better. This undoes the square, keeping each row's length, for the kinds whose weights ask for it.
 */
export function shapedFor(tables: EvidenceTables, weights: ByKind<RankerWeights>): EvidenceTables {
  const shaped = (kind: RankedKind): VoteRows =>
    weights[kind].softened ? softened(tables.coListened[kind], tables.audience) : tables.coListened[kind];
  return { ...tables, coListened: { Track: shaped("Track"), Artist: shaped("Artist") } };
}
