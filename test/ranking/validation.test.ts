import { describe, expect, it } from "vitest";
import { noProgress } from "../../src/core/progress.js";
import { rowOf } from "../../src/core/rows.js";
import { seededRandom } from "../../src/math/random.js";
import { trainModels } from "../../src/ranking/fit-ranker.js";
import { holdOutListeners, holdOutStations } from "../../src/ranking/validation/hold-out.js";
import { ndcg } from "../../src/ranking/validation/ndcg.js";
import { relink } from "../../src/ranking/validation/relink.js";
import { validate } from "../../src/ranking/validation/validate.js";
import type { Logs } from "../links/make-counts.js";
import { observe, sceneLogs, SETTINGS } from "./scenes.js";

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

  it("is still a split by chance when one listener among many has dates", () => {
    const { listeners } = observations;
    const lastPlayedAt = listeners.items.map((_, at) => (at < listeners.offsets[1] ? 1e9 + at : 0));
    const mixed = { ...observations, listeners: { ...listeners, lastPlayedAt } };
    expect(holdOutListeners(mixed, terms()).by).toBe("chance");
  });

  it("leaves no trace of a hidden station in the evidence or the links", async () => {
    const { cases, rest } = holdOutStations(
      observe({ spins: sceneLogs({ stationsPerScene: 3 }).spins }),
      terms(),
    );
    const hidden = new Set(cases.map(({ group }) => group));
    expect(hidden.size).toBe(3);
    const relinked = relink(rest, SETTINGS);
    const { votes, stations } = (await trainModels(relinked, SETTINGS, noProgress)).ranker.tables;
    for (const station of hidden) {
      expect(rowOf(votes.Track, station)).toHaveLength(0);
      expect(rowOf(relinked.linkSet.candidates, station)).toHaveLength(0);
      expect(stations.items).not.toContain(station);
    }
  });
});

describe("validation", () => {
  const validated = (logs: Logs, linkCount = 0) => validate(observe(logs), linkCount, SETTINGS, noProgress);

  it("scores no better than chance on listeners who play at random, so nothing leaks", async () => {
    const random = seededRandom(4);
    const tracks = Array.from({ length: 400 }, (_, at): [string, string] => [`artist ${at}`, `track ${at}`]);
    const listens = Array.from({ length: 250 }, () => tracks.filter(() => random() < 0.04));
    const { validationNdcg, validationMethod } = await validated({ listens });
    expect(validationMethod).toBe("the default model, on listeners' tracks, by chance");
    expect(validationNdcg).toBeLessThan(0.05);
  });

  it.each([
    [0, "default"],
    [2e6, "evidence"],
  ])("uses stations where there are no listeners, and for %i links the %s model", async (links, model) => {
    const { validationNdcg, validationMethod } = await validated(
      { spins: sceneLogs({ stationsPerScene: 10 }).spins },
      links,
    );
    expect(validationMethod).toBe(`the ${model} model, on whole stations`);
    expect(validationNdcg).toBeGreaterThan(0.4);
  });

  it("gives no figure for tiny data", async () => {
    expect(await validated({ spins: [["only", "artist", "track", 3, 7]] })).toEqual({
      validationNdcg: null,
      validationMethod: null,
    });
  });
});
