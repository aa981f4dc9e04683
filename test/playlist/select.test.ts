import fc from "fast-check";
import { describe, expect, it } from "vitest";
import type { EntityDetails } from "../../src/core/entities.js";
import { Graph } from "../../src/graph/graph.js";
import { ListSteers } from "../../src/graph/steers.js";
import { rowsFrom } from "../../src/core/rows.js";
import { requireRights } from "../../src/playlist/require-rights.js";
import { defaultRules, type BusinessRules } from "../../src/playlist/rules.js";
import { select, type Selection } from "../../src/playlist/select.js";
import { historySeeds, inRotation, mondayOf, weekOf } from "../../src/playlist/weekly.js";
import { amend } from "../graph/amend.js";

const ARTISTS = 5;
type TrackSpec = { by: number[]; versionOf?: number; details?: EntityDetails };

/** Artists are entities 0 to 4. Tracks follow, best first. */
function graphOf(tracks: TrackSpec[]) {
  const all: TrackSpec[] = [...Array.from({ length: ARTISTS }, () => ({ by: [] })), ...tracks];
  const keys = all.map((_, at) => String(at).padStart(4, "0"));
  const entities = {
    kindOffsets: Uint32Array.of(0, 0, 0, 0, ARTISTS, all.length),
    keys,
    names: keys,
    plays: new Float64Array(all.length),
    performers: rowsFrom(all.map(({ by }) => by)),
    songs: Uint32Array.from(all, ({ versionOf }, at) => versionOf ?? at),
    details: all.map(({ details }) => details ?? null),
  };
  const links = { ...rowsFrom(all.map(() => [])), scores: new Float64Array() };
  return new Graph({
    entities,
    links,
    embedding: { rank: 2, vectors: new Float32Array() },
    registry: new Map(),
  });
}

const rankingOf = (graph: Graph) =>
  Array.from({ length: graph.count - ARTISTS }, (_, at) => ({
    entity: ARTISTS + at,
    score: -at,
    fallback: false,
  }));

function run(graph: Graph, rules: Partial<BusinessRules>, rest: Partial<Selection> = {}) {
  const removed: Record<number, string> = {};
  const list = select({
    graph,
    seeds: [],
    rules: { ...defaultRules(Date.parse("2026-03-01")), ...rules },
    ranked: rankingOf(graph),
    onRemoved: (entity, rule) => (removed[entity] = rule),
    ...rest,
  });
  return { kept: [...list].map(({ entity }) => entity), removed };
}

describe("business rules", () => {
  it("counts a guest spot against the cap", () => {
    const graph = graphOf([{ by: [1, 0] }, { by: [0] }, { by: [2] }]);
    expect(run(graph, { maxPerArtist: 1 })).toEqual({ kept: [5, 7], removed: { 6: "maxPerArtist" } });
  });

  it("holds a track back for spacing, and plays it as soon as it fits", () => {
    const graph = graphOf([{ by: [0] }, { by: [0] }, { by: [1] }, { by: [2] }, { by: [3] }]);
    expect(run(graph, { artistSpacing: 2 }).kept).toEqual([5, 7, 8, 6, 9]);
  });

  it("keeps the best version of a song that the other rules allow", () => {
    const graph = graphOf([
      { by: [0], details: { explicit: true } },
      { by: [0], versionOf: 5, details: { explicit: false } },
      { by: [0], versionOf: 5, details: { explicit: false } },
    ]);
    expect(run(graph, { allowExplicit: false })).toEqual({
      kept: [6],
      removed: { 5: "explicit", 7: "oneVersionPerSong" },
    });
  });

  it("takes only a rating for proof that a track is clean, pinned or not, and asks none of artists", () => {
    const graph = graphOf([
      { by: [0] },
      { by: [1], details: { album: "A" } },
      { by: [2], details: { explicit: false } },
    ]);
    const pinned = [{ entity: 5, score: 0, fallback: false, pinnedAt: 1 }];
    expect(run(graph, { allowExplicit: false }, { pinned })).toEqual({
      kept: [7],
      removed: { 5: "unrated", 6: "unrated" },
    });
    const ranked = [{ entity: 0, score: 0, fallback: false }];
    expect(run(graph, { allowExplicit: false }, { ranked }).kept).toEqual([0]);
  });

  it.each([
    ["US", [undefined], undefined],
    ["FR", [["GB"], undefined], undefined],
    ["UK", [["UK"]], undefined],
    ["EU", [["EU"]], undefined],
    ["XX", [undefined], "not the code of a country"],
    ["EU", [["FR"], undefined], "not the code of a country"],
    ["UK", [undefined], "code is GB"],
    ["UK", [["GB"], undefined], "writes that country as GB"],
    ["GB", [["UK"], undefined], "writes that country as UK"],
    ["FR", [["GB"], ["US"]], "limited to other markets"],
  ])("judges the market %s among tracks for %j", (market, tracks, problem) => {
    const graph = graphOf(tracks.map((markets) => ({ by: [0], details: { markets } })));
    const check = expect(() => requireRights(graph, { ...defaultRules(), market }));
    if (problem) check.toThrow(problem);
    else check.not.toThrow();
  });

  it("refuses to filter explicit tracks until an input or an editor rates one", () => {
    const graph = graphOf([{ by: [0], details: { album: "A" } }]);
    const rules = { ...defaultRules(), allowExplicit: false };
    const rated = amend(graph, (editor) => editor.addDetails(5, { explicit: false }));
    expect(() => requireRights(rated, rules)).not.toThrow();
    expect(() => requireRights(graph, rules)).toThrow("no track in this build is rated");
  });

  it("filters by market and by dates, both ends included", () => {
    const details = [
      { markets: ["GB"] },
      { markets: ["GB", "US"] },
      { availableFrom: "2026-03-02" },
      { availableTo: "2026-02-28" },
      { availableFrom: "2026-03-01", availableTo: "2026-03-01" },
    ];
    expect(run(graphOf(details.map((given) => ({ by: [0], details: given }))), { market: "US" })).toEqual({
      kept: [6, 9],
      removed: { 5: "market", 7: "availability", 8: "availability" },
    });
  });

  it("reads an artist on a list as its tracks, and lets deny beat allow", () => {
    const graph = graphOf([{ by: [0] }, { by: [0, 1] }, { by: [2] }, { by: [3] }]);
    expect(run(graph, { allow: [0, 8], deny: [1] })).toEqual({
      kept: [5, 8],
      removed: { 6: "deny", 7: "allow" },
    });
  });

  it("excludes the artists of seed tracks", () => {
    const graph = graphOf([{ by: [0] }, { by: [1, 0] }, { by: [1] }]);
    expect(run(graph, { excludeSeedArtists: true }, { seeds: [{ entity: 5, weight: 1 }] }).kept).toEqual([7]);
  });

  it("gives a pin its place and its artist's share, unless it is blocked", () => {
    const tracks = [{ by: [0] }, { by: [1] }, { by: [2] }, { by: [0] }];
    const kept = (blocks: number[]) => {
      const graph = amend(graphOf(tracks), (editor) => {
        editor.steer("pin", 8, null, 2);
        for (const entity of blocks) editor.block(entity, null);
      });
      const steers = new ListSteers(graph, "pin", "Track", []);
      const score = (only: number[]) => rankingOf(graph).filter(({ entity }) => only.includes(entity));
      return run(graph, { maxPerArtist: 1 }, { pins: { steers, score } }).kept;
    };
    expect(kept([])).toEqual([6, 8, 7]);
    expect(kept([8])).toEqual([5, 6, 7]);
  });

  it("never breaks the cap or spacing, and accounts for every track", () => {
    const track = fc.record({ by: fc.uniqueArray(fc.nat(ARTISTS - 1), { minLength: 1, maxLength: 2 }) });
    fc.assert(
      fc.property(
        fc.array(track, { maxLength: 40 }),
        fc.integer({ min: 1, max: 6 }),
        fc.nat(3),
        (tracks, maxPerArtist, artistSpacing) => {
          const { kept, removed } = run(graphOf(tracks), { maxPerArtist, artistSpacing });
          expect(new Set([...kept, ...Object.keys(removed).map(Number)]).size).toBe(tracks.length);
          expect(kept.length + Object.keys(removed).length).toBe(tracks.length);
          for (let artist = 0; artist < ARTISTS; artist++) {
            const places = kept.flatMap((entity, place) =>
              tracks[entity - ARTISTS].by.includes(artist) ? [place] : [],
            );
            expect(places.length).toBeLessThanOrEqual(maxPerArtist);
            places.slice(1).forEach((place, at) => expect(place - places[at]).toBeGreaterThan(artistSpacing));
          }
        },
      ),
      { seed: 4 },
    );
  });
});

describe("the weekly list", () => {
  it("runs from Monday to Sunday", () => {
    expect(["2026-03-01", "2026-03-02", "2026-03-08"].map((day) => mondayOf(weekOf(day)))).toEqual([
      "2026-02-23",
      "2026-03-02",
      "2026-03-02",
    ]);
  });

  it("halves a play's weight every 30 days", () => {
    const play = (entity: number, day: number) => ({ entity, plays: 1, lastPlayedAt: day * 86_400 });
    expect(historySeeds([play(5, 40), play(6, 100), play(7, 70)], 2)).toEqual([
      { entity: 6, weight: 1 },
      { entity: 7, weight: 0.5 },
    ]);
  });

  it("repeats within a week, shares nothing with the next, and loses no track", () => {
    const graph = graphOf(Array.from({ length: 200 }, () => ({ by: [0] })));
    const list = (listener: string, week: number) =>
      [...inRotation(graph, rankingOf(graph), listener, week)].map(({ entity }) => entity);
    const top = (listener: string, week: number) => list(listener, week).slice(0, 30);
    expect(top("a", 10)).toEqual(top("a", 10));
    expect(top("a", 11).filter((track) => top("a", 10).includes(track))).toEqual([]);
    expect(top("a", 12)).not.toEqual(top("a", 10));
    expect(top("b", 10)).not.toEqual(top("a", 10));
    expect(new Set(list("a", 10)).size).toBe(200);
  });
});
