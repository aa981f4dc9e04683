import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { MODELS, type RankQuery } from "../../src/ranking/recommender.js";
import { createRecommenders } from "../../src/ranking/recommenders.js";
import { addLink, addSingle } from "../graph/amend.js";
import { inScene, sceneLogs, top, train } from "./scenes.js";

const { graph, ranker, recommenders, id, seeds, amended } = await train(sceneLogs());
const paper = createRecommenders({ ...graph.data, ranker: { ...ranker, recipe: "paper" } }).default!;
const models = [...MODELS.map((name) => [name, recommenders[name]!] as const), ["paper", paper] as const];

const newTrack = graph.count;
const edited = amended((editor) => {
  addSingle(editor, "jazz 1/new", id("jazz 1"));
  editor.merge(id("metal 3"), id("metal 8"));
  addLink(editor, id("jazz fm 0"), newTrack);
  addLink(editor, id("folk 0"), id("soul 9"));
});

const queries: fc.Arbitrary<RankQuery> = fc.record({
  seeds: fc.array(
    fc.record({
      entity: fc.nat(edited.count - 1),
      weight: fc.constantFrom(1, 1, 0.2, 7, -1, 0, 1e-300, 1e300),
    }),
    { maxLength: 6 },
  ),
  kind: fc.constantFrom("Track" as const, "Artist" as const),
  adventure: fc.constantFrom(0, 0.5, 0.5, 1),
});

function forEveryQuery(check: (query: RankQuery) => void) {
  fc.assert(fc.property(queries, check), { seed: 1, numRuns: 60 });
}

describe.each(models)("the %s model", (name, model) => {
  it("yields every entity of the kind once, best first, ties in index order, fallbacks last", () => {
    forEveryQuery((query) => {
      const items = [...model.rank(edited, query)];
      const all = [...Array(edited.count).keys()].filter((entity) => edited.kind(entity) === query.kind);
      expect(items.map(({ entity }) => entity).sort((a, b) => a - b)).toEqual(all);
      expect(items.every(({ score }) => Number.isFinite(score) && score >= 0)).toBe(true);
      expect(items).toEqual(items.toSorted((a, b) => b.score - a.score || a.entity - b.entity));
      expect(items).toEqual(items.toSorted((a, b) => Number(a.fallback) - Number(b.fallback)));
    });
  });

  it("explains each score by contributions that add up to it, the largest first", () => {
    forEveryQuery((query) => {
      const items = [...model.rank(edited, query)].filter((_, at) => at % 9 === 0);
      const explained = model.explain(
        edited,
        query,
        items.map(({ entity }) => entity),
      );
      items.forEach(({ score, fallback }, at) => {
        const amounts = explained[at].map(({ amount }) => amount);
        expect(Math.abs(amounts.reduce((a, b) => a + b) - score)).toBeLessThanOrEqual(1e-9 * amounts[0]);
        expect(amounts).toEqual(amounts.toSorted((a, b) => b - a));
        expect(explained[at][0].basis === "popularity").toBe(fallback);
      });
    });
  });

  it("keeps order and scores when it ranks only some entities", () => {
    forEveryQuery((query) => {
      const only = [...Array(edited.count).keys()].filter((entity) => entity % 4 === 0).reverse();
      const whole = [...model.rank(edited, query)];
      expect([...model.rank(edited, { ...query, only })]).toEqual(
        whole.filter(({ entity }) => entity % 4 === 0),
      );
    });
  });

  it("gives a result that later calls leave alone, whatever the order of the seeds", () => {
    const query: RankQuery = { kind: "Track", seeds: seeds({ "folk 1": 1, "jazz 2/1": 2 }) };
    const result = model.rank(graph, query);
    const before = [...result];
    expect([...model.rank(graph, { kind: "Artist", seeds: seeds({ "soul 0": 1 }) })]).not.toEqual(before);
    expect([...result]).toEqual(before);
    expect([...model.rank(graph, { ...query, seeds: query.seeds.toReversed() })]).toEqual(before);
  });

  if (name === "popularity") {
    it("ranks the best known first, as fallbacks", () => {
      const items = top(model, graph, { kind: "Track", seeds: seeds({ "folk 9": 1 }) }, 4);
      expect(items.every((item) => item.fallback && /\/[01]$/.test(item.name))).toBe(true);
    });
    return;
  }

  it.each(["jazz 1/1", "jazz 1", "jazz fm 0", "jazz radio"])("stays in the scene of the seed %s", (seed) => {
    expect(inScene(top(model, graph, { kind: "Track", seeds: seeds({ [seed]: 1 }) }), "jazz")).toBe(10);
    expect(inScene(top(model, graph, { kind: "Artist", seeds: seeds({ [seed]: 1 }) }, 5), "jazz")).toBe(5);
  });

  it("steers away from a negative seed", () => {
    const place = (weights: Record<string, number>) =>
      top(model, graph, { kind: "Track", seeds: seeds(weights) }, 240).findIndex(
        (item) => item.name === "soul 0/0",
      );
    expect(place({ "folk 0": 1, "soul 0": -1 })).toBeGreaterThan(place({ "folk 0": 1 }));
  });

  it("recommends better-known tracks at the familiar end of the dial", () => {
    const audience = (adventure: number) =>
      top(model, graph, { kind: "Track", seeds: seeds({ "soul 0": 1 }), adventure }).reduce(
        (sum, { entity }) => sum + ranker.tables.audience[entity],
        0,
      );
    expect(audience(0)).toBeGreaterThan(audience(1));
  });

  it("recommends a provisional track at once, and recommends from it", () => {
    const forArtist = top(model, edited, { kind: "Track", seeds: seeds({ "jazz 1": 1 }) }, 40);
    expect(forArtist.find(({ entity }) => entity === newTrack)).toMatchObject({ fallback: false });
    expect(
      inScene(top(model, edited, { kind: "Track", seeds: [{ entity: newTrack, weight: 1 }] }), "jazz"),
    ).toBe(10);
  });
});
