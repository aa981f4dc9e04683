import { cached } from "../../src/core/cached.js";
import type { Counts } from "../../src/core/counts.js";
import { kindRange } from "../../src/core/entities.js";
import { noProgress } from "../../src/core/progress.js";
import { rowOf, rowsFrom } from "../../src/core/rows.js";
import { trainModels, type TrainedModels } from "../../src/ranking/fit-ranker.js";
import { MODELS, type ModelName } from "../../src/ranking/recommender.js";
import { foldName } from "../../src/text/names.js";
import { estimateLinks } from "../../src/links/estimate-links.js";
import { seededRandom, shuffle } from "../../src/math/random.js";
import type { Case } from "../../src/ranking/validation/hold-out.js";
import type { BenchContext, BenchRow } from "../suite.js";
import {
  comparison,
  mean,
  readData,
  runBaselines,
  score,
  servedLists,
  SETTINGS,
  type Lists,
  type Matrix,
} from "./contest.js";
import { topTracks } from "./faults.js";

/** Spins by station and artist. */
export function artistSpins({ entities, stations }: Counts): Matrix {
  const { start, end } = kindRange(entities, "Station");
  const rows = Array.from({ length: end - start }, (_, at) => {
    const spins = new Map<number, number>();
    rowOf(stations, start + at).forEach((track, entry) => {
      const hits = stations.hits[stations.offsets[start + at] + entry];
      for (const artist of rowOf(entities.performers, track))
        spins.set(artist, (spins.get(artist) ?? 0) + hits);
    });
    return spins;
  });
  return {
    ...rowsFrom(rows.map((row) => [...row.keys()])),
    values: rows.flatMap((row) => [...row.values()]),
  };
}

/** Each listener's artists that the radio played, half given and half held out. Odd ids are the test, even ones validation. */
export function transferCases(
  radio: Counts,
  { entities, listeners }: Counts,
): Record<"validation" | "test", Case[]> {
  const { start, end } = kindRange(radio.entities, "Artist");
  const byName = new Map<string, number>();
  for (let artist = start; artist < end; artist++) {
    if (radio.entities.plays[artist] > 0)
      cached(byName, foldName(radio.entities.names[artist]), () => artist);
  }
  const random = seededRandom(1);
  const cases = listeners.keys.flatMap((key, listener): Case[] => {
    const known = [...rowOf(listeners, listener)].flatMap(
      (artist) => byName.get(foldName(entities.names[artist])) ?? [],
    );
    const seeds = shuffle([...new Set(known)], random);
    const relevant = new Set(seeds.splice(0, Math.floor(seeds.length / 2)));
    return relevant.size > 0 ? [{ group: Number(key), seeds, known: new Set(seeds), relevant }] : [];
  });
  return {
    validation: cases.filter(({ group }) => group % 2 === 0),
    test: cases.filter(({ group }) => group % 2 === 1),
  };
}

/** Builds from radio alone, and tests on listeners whom the build has never seen. */
export async function radioContest(context: BenchContext): Promise<BenchRow[]> {
  const radio = await readData(context, { spins: ["siriusxm/spins"], artists: ["artist-genres"] });
  const lastfm = await readData(context, {
    listens: ["lastfm-artists/listens.tsv.gz"],
    artists: ["lastfm-artists/artists.tsv.gz"],
  });
  const { validation, test } = transferCases(radio, lastfm);
  const counts = artistSpins(radio);
  const peers = await runBaselines(context, {
    baselines: ["itemKnn", "asymmetric"],
    entityCount: radio.entities.keys.length,
    candidates: [...new Set(counts.items)],
    parents: radio.entities.performers,
    validation: { counts, cases: validation },
    test: { counts, cases: test },
  });
  const trained = await trainModels(
    { ...radio, linkSet: estimateLinks(radio, SETTINGS) },
    SETTINGS,
    noProgress,
  );
  const row = (model: ModelName, rival: string, lists: Lists): BenchRow =>
    comparison(
      `siriusxm → lastfm-artists: ${model}`,
      score(servedLists(trained, model, "Artist", test), test),
      rival,
      score(lists, test),
      model === "default" ? 1 : undefined,
    );
  return [
    row("default", "cosine item-kNN", peers.itemKnn.lists),
    ...MODELS.map((model) => row(model, "asymmetric cosine", peers.asymmetric.lists)),
  ];
}

/** The least spins of each band of seed artists. */
export const SPIN_BANDS = [0, 10, 40, 200];

/**
 * Judges the list for one artist by listeners whom the build has never seen. For each of `SPIN_BANDS`, it gives the mean
 * cosine between the audiences of the seed and of the other artists in her top 15, where both have some.
 */
export function audienceFit(trained: TrainedModels, cases: readonly Case[]): number[] {
  const fans = new Map<number, Set<number>>();
  for (const { group, seeds, relevant } of cases)
    for (const artist of [...seeds, ...relevant]) cached(fans, artist, () => new Set()).add(group);
  const bands = SPIN_BANDS.map((): number[] => []);
  for (const [seed, own] of fans) {
    if (own.size < 4) continue;
    const cosines = topTracks(trained, [{ entity: seed, weight: 1 }], 15).flatMap((track) => {
      const artists = trained.graph.performers(track);
      const other = fans.get(artists[0]);
      if (artists.includes(seed) || !other || other.size < 2) return [];
      return [...own].filter((fan) => other.has(fan)).length / Math.sqrt(own.size * other.size);
    });
    const band = SPIN_BANDS.findLastIndex((least) => trained.ranker.tables.audience[seed] >= least);
    if (cosines.length > 0) bands[band].push(mean(cosines));
  }
  return bands.map(mean);
}
