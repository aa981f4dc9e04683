import { describe, expect, it } from "vitest";
import { linksFrom } from "../../src/graph/links.js";
import type { RankQuery } from "../../src/ranking/recommender.js";
import { rowsFrom } from "../../src/core/rows.js";
import { addLink } from "../graph/amend.js";
import { makeCounts, type CountRow, type Logs } from "../links/make-counts.js";
import { inScene, sceneLogs, top, train } from "./scenes.js";

const logs = sceneLogs();
const { graph, recommenders, id, seeds, amended } = await train(logs);
const hybrid = recommenders.default!;
const tracksFor = (weights: Record<string, number>, count = 10) =>
  top(hybrid, graph, { kind: "Track", seeds: seeds(weights) }, count);

describe("seeds", () => {
  it("serves two tastes, and nothing between them", () => {
    const items = tracksFor({ "metal 0": 1, "folk 7": 1 });
    expect(inScene(items, "metal")).toBeGreaterThanOrEqual(4);
    expect(inScene(items, "folk")).toBeGreaterThanOrEqual(4);
    expect(inScene(items, "metal") + inScene(items, "folk")).toBe(10);
  });

  it("gives a track's own artist one place in four", () => {
    expect(inScene(tracksFor({ "metal 0/0": 1 }), "metal 0/")).toBeLessThanOrEqual(3);
  });

  it("gives the smaller of two tastes its share", () => {
    const history = [
      ...[0, 1, 2, 3, 4, 5, 6].map((at) => `metal ${at}/1`),
      "folk 1/1",
      "folk 2/1",
      "folk 3/1",
    ];
    const items = tracksFor(Object.fromEntries(history.map((key) => [key, 1])));
    expect(inScene(items, "folk")).toBeGreaterThanOrEqual(2);
    expect(inScene(items, "metal")).toBeGreaterThanOrEqual(6);
  });

  it("gives a weightier seed more of the list", () => {
    expect(inScene(tracksFor({ "metal 0": 1, "folk 0": 3 }), "folk")).toBeGreaterThanOrEqual(7);
    expect(inScene(tracksFor({ "metal 0": 3, "folk 0": 1 }), "metal")).toBeGreaterThanOrEqual(7);
  });

  it("drops a disliked artist's tracks, and says which seed held them back", () => {
    const weights = { "folk 0": 1, "folk 1": -1 };
    expect(inScene(tracksFor({ "folk 0": 1 }), "folk 1")).toBeGreaterThan(0);
    expect(inScene(tracksFor(weights, 20), "folk 1")).toBe(0);
    const [parts] = hybrid.explain(graph, { kind: "Track", seeds: seeds(weights) }, [id("folk 1/0")]);
    expect(parts.at(-1)).toMatchObject({ seed: id("folk 1") });
    expect(parts.at(-1)!.amount).toBeLessThan(0);
  });

  it("avoids a disliked scene when nothing is liked", () => {
    expect(inScene(tracksFor({ "jazz 0": -1 }, 100), "jazz")).toBe(0);
  });
});

describe("explanations", () => {
  const bases = (seed: string, entity: number) =>
    hybrid
      .explain(graph, { kind: "Track", seeds: seeds({ [seed]: 1 }) }, [entity])[0]
      .map(({ basis }) => basis);

  it("tell a stored link from a path and from closeness", () => {
    const [{ child: linked }] = linksFrom(graph, id("soul fm 0"), "children", { kind: "Track" });
    expect(bases("soul fm 0", linked).sort()).toEqual(["closeness", "link"]);
    const query: RankQuery = { kind: "Track", seeds: seeds({ "soul 9/5": 1 }) };
    const parts = hybrid.explain(graph, query, [id("soul 9/0")])[0];
    expect(parts).toContainEqual(expect.objectContaining({ basis: "path", via: id("soul 9") }));
  });
});

describe("editorial rules", () => {
  it("count an added link as evidence, for the artist and its tracks", () => {
    const edited = amended((editor) => addLink(editor, id("folk 0"), id("soul 9")));
    const query: RankQuery = { kind: "Artist", seeds: seeds({ "folk 0": 1 }) };
    expect(inScene(top(hybrid, graph, query), "soul 9")).toBe(0);
    expect(inScene(top(hybrid, edited, query), "soul 9")).toBe(1);
    expect(hybrid.explain(edited, query, [id("soul 9")])[0][0].basis).toBe("link");
    expect(inScene(top(hybrid, edited, { ...query, kind: "Track" }, 40), "soul 9")).toBeGreaterThan(0);
  });

  it("lend a merged entity's evidence to its survivor, as a seed and as a candidate", () => {
    const [merged, survivor] = [id("jazz 0"), id("metal 9")];
    const edited = amended((editor) => editor.merge(merged, survivor));
    expect(
      inScene(top(hybrid, edited, { kind: "Artist", seeds: seeds({ "metal 9": 1 }) }), "jazz"),
    ).toBeGreaterThan(2);
    expect(
      inScene(top(hybrid, edited, { kind: "Artist", seeds: seeds({ "jazz 1": 1 }) }, 5), "metal 9"),
    ).toBe(1);
  });
});

describe("each kind of log", () => {
  const artistListens: Logs["listens"] = logs.listens.map((plays) => plays.map(([artist]) => [artist]));

  it.each<[string, Logs]>([
    ["listens", { listens: logs.listens }],
    ["spins", { spins: logs.spins }],
    ["completions", { completions: logs.completions }],
    ["artist-only listens with spins", { listens: artistListens, spins: logs.spins }],
  ])("gives lists in the seed's scene from %s", async (_, some) => {
    const built = await train(some, { cmfRank: 0 });
    for (const seed of ["soul 1", "soul 7", "soul 2/3"]) {
      const query = { seeds: built.seeds({ [seed]: 1 }) };
      expect(
        inScene(top(built.recommenders.default!, built.graph, { ...query, kind: "Track" }), "soul"),
      ).toBe(10);
      expect(
        inScene(top(built.recommenders.default!, built.graph, { ...query, kind: "Artist" }, 6), "soul"),
      ).toBe(6);
    }
    expect(built.recommenders.cmf).toBeUndefined();
  });

  it("relates artists, and has no tracks, from artist-only listens", async () => {
    const built = await train({ listens: artistListens });
    const query = { seeds: built.seeds({ "folk 3": 1 }) };
    for (const model of [built.recommenders.default!, built.recommenders.cmf!]) {
      expect(inScene(top(model, built.graph, { ...query, kind: "Artist" }, 6), "folk")).toBe(6);
      expect([...model.rank(built.graph, { ...query, kind: "Track" })]).toEqual([]);
    }
  });

  it("is not led by an artist's own channel to its one-spin guests", async () => {
    const channel: CountRow[] = [
      ...[0, 1, 2, 3, 4, 5].map((track): CountRow => ["own channel", "metal 0", `metal 0/${track}`, 900, 28]),
      ["own channel", "guest", "interview", 1, 28],
    ];
    const built = await train({ spins: [...logs.spins, ...channel] }, { cmfRank: 0 });
    const related = top(
      built.recommenders.default!,
      built.graph,
      { kind: "Artist", seeds: built.seeds({ "metal 0": 1 }) },
      8,
    );
    expect(inScene(related, "metal")).toBe(8);
  });

  it("labels as fallbacks all that it offers for an artist with neither plays nor a genre", async () => {
    const counts = makeCounts({ spins: logs.spins, listens: [[["unplayed"]]] });
    const built = await train(
      { ...counts, listeners: { ...counts.listeners, ...rowsFrom([[]]) } },
      { cmfRank: 0 },
    );
    const items = top(built.recommenders.default!, built.graph, {
      kind: "Track",
      seeds: built.seeds({ unplayed: 1 }),
    });
    expect(items.map(({ fallback }) => fallback)).toEqual(Array(10).fill(true));
  });
});
