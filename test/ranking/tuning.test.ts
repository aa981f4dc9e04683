import { describe, expect, it } from "vitest";
import { noProgress } from "../../src/core/progress.js";
import { rowOf } from "../../src/core/rows.js";
import { seededRandom } from "../../src/math/random.js";
import { evidenceTables } from "../../src/ranking/signals/tables.js";
import { fitRanker } from "../../src/ranking/fit-ranker.js";
import { holdOutListeners, holdOutStations } from "../../src/ranking/tuning/hold-out.js";
import { ndcg } from "../../src/ranking/tuning/ndcg.js";
import { relink } from "../../src/ranking/tuning/relink.js";
import { DEFAULT_WEIGHTS } from "../../src/ranking/parameters.js";
import type { Logs } from "../links/make-counts.js";
import { observe, sceneLogs, SETTINGS, train } from "./scenes.js";

const terms = () => ({ maxCases: Infinity, random: seededRandom(3) });

describe("nDCG", () => {
  it("matches a value worked out from the definition", () => {
    expect(ndcg([7, 1, 8, 2], new Set([1, 2, 3]))).toBeCloseTo((0.63093 + 0.43068) / (1 + 0.63093 + 0.5), 4);
    expect(ndcg([1, 2], new Set([1, 2]))).toBe(1);
    expect(ndcg([], new Set([1]))).toBe(0);
  });
});

describe("holding out", () => {
  const observations = observe(sceneLogs({ stationsPerScene: 3 }));

  it("hides a quarter of each listener's tracks from all that is left", () => {
    const { cases, rest } = holdOutListeners(observations, terms());
    expect(cases.length).toBeGreaterThan(150);
    for (const { group, known, relevant } of cases) {
      const whole = [...rowOf(observations.listeners, group)];
      expect(relevant.size).toBe(Math.floor(whole.length / 4));
      expect([...rowOf(rest.listeners, group)]).toEqual(whole.filter((item) => !relevant.has(item)));
      expect(new Set(rowOf(rest.listeners, group))).toEqual(known);
    }
  });

  it("hides the newest plays where there are dates", () => {
    const lastPlayedAt = observations.listeners.items.map((_, at) => 1e9 + at);
    const dated = { ...observations, listeners: { ...observations.listeners, lastPlayedAt } };
    const { cases, by } = holdOutListeners(dated, terms());
    expect(by).toBe("time");
    for (const { known, relevant } of cases)
      expect(Math.min(...relevant)).toBeGreaterThan(Math.max(...known));
  });

  it("leaves no trace of a hidden station in the evidence or the links", () => {
    const { cases, rest } = holdOutStations(
      observe({ spins: sceneLogs({ stationsPerScene: 3 }).spins }),
      terms(),
    );
    const hidden = new Set(cases.map(({ group }) => group));
    expect(hidden.size).toBe(3);
    const { rosters, stations } = evidenceTables(rest);
    const { candidates } = relink(rest, SETTINGS).linkSet;
    for (const station of hidden) {
      expect(rowOf(rosters.Track, station)).toHaveLength(0);
      expect(rowOf(candidates, station)).toHaveLength(0);
      expect(stations.items).not.toContain(station);
    }
  });
});

describe("choosing weights", () => {
  /** No listener plays two tracks of one artist, so an artist's own tracks are always a wrong guess. */
  function oneTrackPerArtist(): Logs {
    const listens = sceneLogs({ listeners: 200 }).listens;
    return {
      listens: listens.map((plays, at) => [
        ...new Map(plays.map(([artist]) => [artist, `${artist}/${at % 3}`])),
      ]),
    };
  }

  it("lowers a source that misleads, and keeps its choice on unchanged data", async () => {
    const { ranker, evidence, graph } = await train(oneTrackPerArtist());
    const misled = {
      ...ranker,
      weights: { ...ranker.weights, Track: { ...DEFAULT_WEIGHTS.Track, ownTracks: 4 } },
    };
    const corrected = await fitRanker({ ...graph.data, evidence, previous: misled }, SETTINGS, noProgress);
    expect(corrected.weights.Track.ownTracks).toBeLessThanOrEqual(1);
    expect(await fitRanker({ ...graph.data, evidence, previous: ranker }, SETTINGS, noProgress)).toEqual(
      ranker,
    );
  });

  it("scores no better than chance on listeners who play at random, so nothing leaks", async () => {
    const random = seededRandom(4);
    const tracks = Array.from({ length: 400 }, (_, at): [string, string] => [`artist ${at}`, `track ${at}`]);
    const { ranker } = await train(
      { listens: Array.from({ length: 150 }, () => tracks.filter(() => random() < 0.04)) },
      { cmfRank: 0 },
    );
    expect(ranker.validationNdcg).toBeLessThan(0.05);
  });

  it("validates on stations where there are no listeners", async () => {
    const { ranker } = await train({ spins: sceneLogs({ stationsPerScene: 10 }).spins }, { cmfRank: 0 });
    expect(ranker.validationNdcg).toBeGreaterThan(0.5);
  });

  it("keeps the defaults on tiny data", async () => {
    const { ranker } = await train({ spins: [["only", "artist", "track", 3, 7]] });
    expect(ranker).toMatchObject({ weights: DEFAULT_WEIGHTS, validationNdcg: null });
  });
});
