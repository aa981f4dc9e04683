import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { rowOf, rowsFrom } from "../../src/core/rows.js";
import { nearest } from "../../src/graph/nearest.js";
import { distance } from "../../src/math/ball.js";
import { Tally } from "../../src/math/tally.js";
import { MODELS, type RankQuery } from "../../src/ranking/recommender.js";
import { freshnessOf } from "../../src/ranking/signals/freshness.js";
import { enforceQuotas } from "../../src/ranking/signals/quotas.js";
import { makeCounts, type CountRow } from "../links/make-counts.js";
import { inScene, observe, sceneLogs, top, train } from "./scenes.js";

const logs = sceneLogs();
type Built = Awaited<ReturnType<typeof train>>;
const tracksFor = (built: Built, weights: Record<string, number>, count = 10) =>
  top(built.recommenders.default!, built.graph, { kind: "Track", seeds: built.seeds(weights) }, count);
const names = (items: { name: string }[]) => items.map(({ name }) => name);

describe("pooled evidence", () => {
  it("does not let a handful of listeners outvote the radio", async () => {
    const strays = Array.from({ length: 6 }, () => [
      ["folk 0", "folk 0/0"],
      ...[0, 1, 2, 3].map((at) => [`metal ${at}`, `metal ${at}/0`]),
    ]);
    const built = await train({ spins: logs.spins, listens: strays as typeof logs.listens });
    expect(inScene(tracksFor(built, { "folk 0": 1 }), "folk")).toBeGreaterThanOrEqual(9);
  });

  it("follows the mix of a seed's stations, though a minor one has a short and heavy playlist", async () => {
    const kids = Array.from({ length: 25 }, (_, at): CountRow => [
      "kids",
      `kids ${at}`,
      `kids ${at}/0`,
      900,
      28,
    ]);
    const built = await train({
      spins: [...logs.spins, ...kids, ["kids", "soul 0", "soul 0/lullaby", 70, 28]],
    });
    const others = tracksFor(built, { "soul 0": 1 }, 20);
    expect(inScene(others, "kids")).toBeLessThanOrEqual(5);
    expect(inScene(others, "soul")).toBeGreaterThanOrEqual(15);
  });

  it("shares a track's spins among its credits", async () => {
    const counts = makeCounts({
      spins: [
        ["fm", "lead", "cast", 90, 28],
        ["fm", "a", "a/0", 1, 28],
        ["fm", "b", "b/0", 1, 28],
      ],
    });
    const [lead, a, b, cast] = ["lead", "a", "b", "cast"].map((key) => counts.entities.keys.indexOf(key));
    const credits = counts.entities.keys.map((_, entity) =>
      entity === cast ? [lead, a, b] : [...rowOf(counts.entities.performers, entity)],
    );
    const { ranker } = await train({
      ...counts,
      entities: { ...counts.entities, performers: rowsFrom(credits) },
    });
    expect([lead, a, cast].map((entity) => ranker.tables.audience[entity])).toEqual([30, 31, 90]);
  });

  it("is less confident of a seed with a few spins, and not at all of none", async () => {
    const built = await train({ spins: [...logs.spins, ["soul fm 0", "rare", "rare/0", 2, 28]] });
    const confidence = (weights: Record<string, number>) =>
      built.recommenders.default!.confidence(built.graph, { kind: "Track", seeds: built.seeds(weights) });
    expect(confidence({ "soul 0": 1 })).toBeGreaterThan(0.85);
    expect(confidence({ rare: 1 })).toBeLessThan(0.25);
    expect(confidence({ "soul 0": -1 })).toBe(0);
  });

  it("gives the score that docs/ranking.md works out", async () => {
    const fans = (count: number, ...tracks: string[]) =>
      Array.from({ length: count }, () =>
        tracks.map((track): [string, string] => [track[0].toUpperCase(), track]),
      );
    const built = await train({
      listens: [...fans(20, "a1", "b1"), ...fans(10, "a1", "c1"), ...fans(70, "c1")],
    });
    const query: RankQuery = { kind: "Track", seeds: built.seeds({ A: 1 }) };
    const { offsets, items, scores } = built.evidence.linkSet.candidates;
    const posterior = (track: string) => scores[items.indexOf(built.id(track), offsets[built.id("A")])];
    expect(["a1", "b1", "c1"].map(posterior)).toEqual(
      [0.947, 0.527, 0.218].map((score) => expect.closeTo(score, 3)),
    );
    const [parts] = built.recommenders.default!.explain(built.graph, query, [built.id("b1")]);

    const vote = (track: string, listeners: number) =>
      Math.exp(-4 * distance(built.graph.vector(built.id("A")), built.graph.vector(built.id(track)))) *
      (listeners + 1) ** 1.2;
    const share = vote("b1", 20) / (vote("a1", 30) + vote("b1", 20) + vote("c1", 80));
    const [evidence, closeness] = [0.206, (4 / 31 ** 0.25) * share];
    const score = (Math.sqrt(evidence) + Math.sqrt(closeness)) ** 2;
    expect(parts).toMatchObject([
      { basis: "evidence", amount: expect.closeTo((score * evidence) / (evidence + closeness), 3) },
      { basis: "closeness", amount: expect.closeTo((score * closeness) / (evidence + closeness), 3) },
    ]);
    expect(built.recommenders.default!.confidence(built.graph, query)).toBeCloseTo(30 / 45, 6);
  });
});

describe("time", () => {
  /** Twelve weeks of the scenes' spins, evenly spread, but for the tracks that `weeks` confines. */
  function dated(extra: CountRow[], weeks: Record<string, number[]>) {
    const counts = makeCounts({ spins: [...logs.spins, ...extra] });
    const { items, hits } = counts.stations;
    const rows = Array.from(items, (track, at) => {
      const own = weeks[counts.entities.keys[track]] ?? [...Array(12).keys()];
      const each = own.map((week, place) => [
        week,
        Math.floor((hits[at] + ((place + at) % own.length)) / own.length),
      ]);
      return each.filter(([, spins]) => spins > 0);
    });
    const { offsets, items: weekNumbers } = rowsFrom(rows.map((row) => row.map(([week]) => week)));
    return {
      ...counts,
      weekly: {
        offsets,
        weeks: Uint16Array.from(weekNumbers),
        hits: Uint32Array.from(rows.flat(), ([, spins]) => spins),
      },
    };
  }
  const extra = ["carol", "hymn", "steady", "new"].map((title): CountRow => [
    "jazz fm 0",
    `${title} singer`,
    title,
    240,
    28,
  ]);
  const counts = dated(extra, { carol: [0, 1, 2], hymn: [0, 1, 2], new: [9, 10, 11] });

  it("gives a stopped track a low freshness, a steady one about 1 and a new one its rise", () => {
    const freshness = freshnessOf(observe(counts), 0.5);
    const of = (key: string) => freshness[counts.entities.keys.indexOf(key)];
    expect(of("carol")).toBeLessThan(0.02);
    expect(of("steady")).toBeCloseTo(1, 1);
    expect(of("new")).toBeCloseTo(4, 0);
  });

  it("leaves a stopped track out of an artist's list, but not out of that of another from its season", async () => {
    const built = await train(counts);
    const list = names(tracksFor(built, { "jazz 1": 1 }, 50));
    expect(list).toEqual(expect.arrayContaining(["new", "steady"]));
    expect(list).not.toContain("carol");
    expect(names(tracksFor(built, { hymn: 1 }, 20))).toContain("carol");
  });
});

describe("a dislike", async () => {
  const built = await train(logs);

  it("of one track removes it, and leaves most of the list", () => {
    const before = names(tracksFor(built, { "soul 0": 1 }));
    const disliked = before.find((name) => !name.startsWith("soul 0"))!;
    const after = names(tracksFor(built, { "soul 0": 1, [disliked]: -1 }));
    expect(after.filter((name) => before.includes(name)).length).toBeGreaterThanOrEqual(7);
    expect(names(tracksFor(built, { "soul 0": 1, "metal 3/0": -1 }))).toEqual(before);
  });

  it("alone gives the other scenes by popularity", () => {
    const audience = tracksFor(built, { "jazz 0": -1 }, 30).map(
      ({ entity }) => built.ranker.tables.audience[entity],
    );
    expect(audience).toEqual(audience.toSorted((a, b) => b - a));
    expect(audience[0]).toBeGreaterThan(2 * audience[29] - audience[0]);
  });
});

describe("one person's history", async () => {
  const hers = Array.from({ length: 20 }, (_, at): [string, string] => [
    at < 10 ? `private ${at}` : `${at % 2 ? "folk" : "soul"} ${at - 10}`,
    `secret ${at}`,
  ]);
  const built = await train({ ...logs, listens: [...logs.listens, hers] });
  const secrets = (entities: { entity: number }[]) =>
    entities.filter(({ entity }) => built.graph.name(entity).startsWith("secret")).length;

  it.each(MODELS)("cannot be read from the %s model", (model) => {
    for (const seed of ["secret 0", "private 0"])
      expect(
        secrets(
          top(
            built.recommenders[model]!,
            built.graph,
            { kind: "Track", seeds: built.seeds({ [seed]: 1 }) },
            20,
          ),
        ),
      ).toBeLessThanOrEqual(1);
  });

  it("cannot be read from neighbours, links or near misses", () => {
    expect(
      secrets(nearest(built.graph, built.graph.vector(built.id("secret 0")), { kind: "Track", limit: 10 })),
    ).toBeLessThanOrEqual(3);
    const { items, hits } = built.evidence.linkSet.candidates;
    expect(secrets(Array.from(items, (entity) => ({ entity })))).toBe(0);
    for (const [parent, { source }] of built.evidence.linkSet.fits)
      if (source === "listens")
        expect(rowOf({ ...built.evidence.linkSet.candidates, items: hits }, parent)).not.toContain(1);
  });
});

it("quotas only lower scores, keep each group's order, and hold while others are left", () => {
  const items = fc.array(
    fc.record({ score: fc.double({ min: 0.01, max: 1, noNaN: true }), capped: fc.boolean() }),
    { maxLength: 60 },
  );
  const property = fc.property(items, fc.double({ min: 0.1, max: 1, noNaN: true }), (given, share) => {
    const tally = new Tally().reset(given.length);
    given.forEach(({ score }, entity) => tally.add(entity, score));
    const before = tally.best(Infinity);
    const quota = { share, floor: 0 };
    enforceQuotas(tally, (entity) => (given[entity].capped ? quota : undefined));
    const after = tally.best(Infinity);
    const isCapped = (entity: number) => given[entity].capped;
    expect(after.filter(isCapped)).toEqual(before.filter(isCapped));
    after.forEach((entity, at) => {
      expect(tally.values[entity]).toBeLessThanOrEqual(given[entity].score);
      if (!isCapped(entity))
        expect(after.slice(0, at).filter(isCapped).length).toBeLessThanOrEqual(Math.ceil(share * at));
    });
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});

it("keeps one quota's floor while a better item waits under a quota without one", () => {
  const [own, station] = [
    { share: 0.25, floor: 0 },
    { share: 0.25, floor: 0.3 },
  ];
  const quotas = [own, own, station, station, undefined];
  const tally = new Tally().reset(quotas.length);
  [1, 0.9, 0.5, 0.4, 0.01].forEach((score, entity) => tally.add(entity, score));
  enforceQuotas(tally, (entity) => quotas[entity]);
  expect(tally.best(4)).toEqual([0, 2, 3, 4]);
});
