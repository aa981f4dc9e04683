import type { Entities } from "../core/entities.js";
import { rowOf } from "../core/rows.js";
import type { Random } from "../math/random.js";
import type { Case } from "../ranking/validation/hold-out.js";

/** The least audience of each band of seed artists. */
export const AUDIENCE_BANDS = [1, 5, 20, 100, 1000];

/**
 * The product's main query: one artist, and then tracks. Each case keeps one artist of its history, drawn evenly, and
 * is judged by the same hidden tracks. There is a list of cases for each of `AUDIENCE_BANDS`.
 */
export function oneArtistCases(
  cases: readonly Case[],
  { performers }: Entities,
  audience: Float32Array,
  random: Random,
): Case[][] {
  const bands = AUDIENCE_BANDS.map((): Case[] => []);
  for (const held of cases) {
    const artists = [...new Set(held.seeds.map((seed) => rowOf(performers, seed)[0] ?? seed))];
    const artist = artists[Math.floor(random() * artists.length)];
    bands[AUDIENCE_BANDS.findLastIndex((least) => audience[artist] >= least)]?.push({
      ...held,
      seeds: [artist],
    });
  }
  return bands;
}
