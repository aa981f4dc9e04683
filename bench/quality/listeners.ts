import { kindRange } from "../../src/core/entities.js";
import { noProgress } from "../../src/core/progress.js";
import { evidenceOf } from "../../src/embedding/evidence.js";
import { keptLinks } from "../../src/links/kept-links.js";
import { historySeeds } from "../../src/playlist/weekly.js";
import { trainModels } from "../../src/ranking/fit-ranker.js";
import type { ModelName } from "../../src/ranking/recommender.js";
import { rowOf, rowsFrom, transpose } from "../../src/core/rows.js";
import { slicesOf } from "../../src/evaluation/evaluate.js";
import { estimateLinks } from "../../src/links/estimate-links.js";
import { seededRandom } from "../../src/math/random.js";
import { ITERATIONS, REGULARISATION } from "../../src/ranking/baselines/cmf/als.js";
import { collectiveMatrix } from "../../src/ranking/baselines/cmf/matrix.js";
import { holdOutListeners, type HoldOut } from "../../src/ranking/validation/hold-out.js";
import { relink } from "../../src/ranking/validation/relink.js";
import type { BenchContext, BenchRow } from "../suite.js";
import { comparison, readData, runBaselines, score, servedLists, SETTINGS, type Job } from "./contest.js";

export const TEST_SEED = 2019;
export const LISTENER_SETS = {
  "lastfm-tracks": { listens: ["lastfm-tracks/listens.tsv.gz"], tracks: ["lastfm-tracks/tracks.tsv.gz"] },
  "lastfm-artists": {
    listens: ["lastfm-artists/listens.tsv.gz"],
    artists: ["lastfm-artists/artists.tsv.gz"],
  },
};

function jobOf(test: HoldOut): Job {
  const { entities, linkSet } = test.rest;
  const entityCount = entities.keys.length;
  const part = ({
    rest: {
      listeners: { offsets, items, plays },
    },
    cases,
  }: HoldOut): Job["test"] => ({
    counts: { offsets, items, values: plays },
    cases,
  });

  const { start, end } = kindRange(entities, test.kind);

  const genres = transpose(linkSet.catalogue, entityCount);
  const { offsets, items, columns, confidences } = collectiveMatrix(
    evidenceOf({ ...test.rest, links: keptLinks(linkSet) }, SETTINGS),
  );
  return {
    baselines: ["cmf", "cmf15", "ease", "sideEase", "alsDot", "asymmetric"],
    entityCount,
    candidates: Array.from({ length: end - start }, (_, at) => start + at),
    parents: rowsFrom(
      entities.keys.map((_, entity) => [...rowOf(entities.performers, entity), ...rowOf(genres, entity)]),
    ),
    validation: part(
      holdOutListeners(test.rest, { maxCases: Infinity, random: seededRandom(TEST_SEED + 1) }),
    ),
    test: part(test),
    sameMatrix: {
      confidences: { offsets, items: items.map((column) => columns[column]), values: confidences },
      settings: { rank: SETTINGS.cmfRank, regularisation: REGULARISATION, iterations: ITERATIONS },
    },
  };
}

/** A quarter of each listener's items is held out. With `hasTargets`, the rows say what must be reached. */
export async function listenerContest(
  context: BenchContext,
  { name, hasTargets }: { name: keyof typeof LISTENER_SETS; hasTargets: boolean },
): Promise<BenchRow[]> {
  const counts = await readData(context, LISTENER_SETS[name]);
  const whole = { ...counts, linkSet: estimateLinks(counts, SETTINGS) };
  const test = holdOutListeners(whole, { maxCases: Infinity, random: seededRandom(TEST_SEED) });
  const { cases, kind } = test;
  const peers = await runBaselines(context, jobOf(test));
  const trained = await trainModels(relink(test.rest, SETTINGS), SETTINGS, noProgress);

  const served = (model: ModelName): number[][] => servedLists(trained, model, kind, cases);
  const hybrid = served("default");
  const [ours, vectors, evidence, cmf] = [hybrid, served("vectors"), served("evidence"), served("cmf")].map(
    (lists) => score(lists, cases),
  );
  const peer = (baseline: string): number => score(peers[baseline].lists, cases);
  const { has } = slicesOf(test.rest.entities, trained.ranker.tables.audience, kind).otherArtists;
  const tail = (lists: number[][]): number => score(lists, cases, has);
  // A playlist weighs a stored history by its play counts, which the baselines are given too.
  const { offsets, items, plays, lastPlayedAt } = test.rest.listeners;
  const byPlays = servedLists(trained, "default", kind, cases, ({ group, seeds }) => {
    const history = Array.from(rowOf({ offsets, items }, group), (entity, at) => ({
      entity,
      plays: plays[offsets[group] + at],
      lastPlayedAt: lastPlayedAt[offsets[group] + at],
    }));
    return historySeeds(history, seeds.length);
  });
  const rows: Parameters<typeof comparison>[] = [
    ["default", ours, "implicit CMF, cosine", peer("cmf"), 1.4],
    ["default", ours, "EASE", peer("ease"), 1],
    ["default", ours, "EASE with artists and genres", peer("sideEase"), 1],
    ["default", ours, "implicit ALS, dot product", peer("alsDot"), 1],
    ["default", ours, "asymmetric cosine", peer("asymmetric"), 1],
    ["default, less popular artists", tail(hybrid), "implicit ALS, dot product", tail(peers.alsDot.lists), 1],
    ["default, less popular artists", tail(hybrid), "implicit CMF, cosine", tail(peers.cmf.lists), 1],
    ["default, less popular artists", tail(hybrid), "EASE", tail(peers.ease.lists), 1],
    [
      "default, less popular artists",
      tail(hybrid),
      "EASE with artists and genres",
      tail(peers.sideEase.lists),
      1,
    ],
    ["default", ours, "evidence alone", evidence],
    ["default, seeds weighed by plays", score(byPlays, cases), "the same with equal weights", ours],
    ["vectors alone", vectors, "implicit CMF, cosine", peer("cmf"), 1],
    ["vectors alone", vectors, "implicit CMF at rank 15", peer("cmf15")],
    ["our CMF", cmf, "implicit on the same matrix", peer("sameMatrix"), 0.97],
  ];
  return rows.map(([work, value, rival, rivalValue, atLeast]) =>
    comparison(`${name}: ${work}`, value, rival, rivalValue, hasTargets ? atLeast : undefined),
  );
}
