import type { Rows } from "../core/rows.js";
import type { Tally } from "../math/tally.js";

export interface ScoredItems {
  items: Uint32Array;
  scores: Float64Array;
}

/** A station's track scores, summed by artist. Guests get a track's whole score too. The seed artist is left out. */
export function sumByArtist(
  { parent, items, scores }: ScoredItems & { parent: number },
  performers: Rows,
  tally: Tally,
): ScoredItems {
  tally.reset(performers.offsets.length);
  for (let at = 0; at < items.length; at++) {
    for (let credit = performers.offsets[items[at]]; credit < performers.offsets[items[at] + 1]; credit++) {
      const artist = performers.items[credit];
      // A score can underflow to zero, which a tally would not notice.
      if (artist !== parent) tally.add(artist, scores[at] || Number.MIN_VALUE);
    }
  }
  const artists = tally.touched.slice(0, tally.size).sort();
  const sums = new Float64Array(artists).map((artist) => tally.values[artist]);
  return { items: artists, scores: sums };
}
