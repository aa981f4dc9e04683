import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { vectorOf, type Embedding } from "../../src/core/embedding.js";
import { aliasTable } from "../../src/embedding/alias-table.js";
import { targetRows } from "../../src/embedding/link-rows.js";
import { scoreLinks } from "../../src/embedding/reconstruction.js";
import { trainPoints } from "../../src/embedding/train-points.js";
import { depth, distance, isInsideBall } from "../../src/math/ball.js";
import { randomPoints } from "../math/points.js";
import { graphOf, groupOf, treeClosure, type Pair } from "./graphs.js";

const upTo = (count: number): number[] => Array.from({ length: count }, (_, at) => at);

function allInside(embedding: Embedding): boolean {
  return upTo(embedding.vectors.length / embedding.rank).every((point) =>
    isInsideBall(vectorOf(embedding, point)),
  );
}

describe("trainPoints", () => {
  it.each<[string, Pair[]]>([
    ["one link", [[0, 1]]],
    ["a loop", [[0, 0]]],
    ["an inward star", upTo(50).map((leaf) => [leaf + 1, 0])],
    ["an outward star", upTo(50).map((leaf) => [0, leaf + 1])],
    ["a complete graph", upTo(20).flatMap((a) => upTo(20).map((b): Pair => [a, b]))],
    ["a cycle", upTo(30).map((node) => [node, (node + 1) % 30])],
  ])("finishes inside the ball on %s", async (_, pairs) => {
    for (const loss of ["softmax", "triplet"] as const)
      expect(allInside(await trainPoints(graphOf(pairs), { loss }))).toBe(true);
  });

  it("stays inside the ball whatever the graph, the settings and the start", async () => {
    const pairs = fc.array(fc.tuple(fc.nat(12), fc.nat(12)), { minLength: 1, maxLength: 40 });
    const options = fc.record({
      rank: fc.integer({ min: 2, max: 128 }),
      negatives: fc.integer({ min: 1, max: 100 }),
      learningRate: fc.constantFrom(0.01, 1, 100),
      sharpness: fc.integer({ min: 1, max: 8 }),
      loss: fc.constantFrom("softmax" as const, "triplet" as const),
      spareLinked: fc.boolean(),
      burnIn: fc.nat(3),
      epochs: fc.integer({ min: 1, max: 200 }),
    });
    const holds = fc.asyncProperty(
      pairs,
      options,
      fc.constantFrom(undefined, 0, 0.9999998),
      async (links, chosen, norm) => {
        const graph = graphOf(links);
        const start =
          norm === undefined
            ? undefined
            : randomPoints({ count: graph.pointCount, rank: chosen.rank, least: norm, most: norm }).vectors;
        expect(allInside(await trainPoints({ ...graph, start }, chosen))).toBe(true);
      },
    );
    await fc.assert(holds, { seed: 1, numRuns: 200 });
  });

  it("repeats exactly from a seed on one thread", async () => {
    const train = (seed: number): Promise<Embedding> =>
      trainPoints(graphOf(treeClosure(100)), { seed, threads: 1, epochs: 20 });
    expect(await train(3)).toEqual(await train(3));
    expect(await train(4)).not.toEqual(await train(3));
  });

  it.each([
    { options: { threads: 1 }, least: 0.97 },
    { options: { threads: 2, epochs: 150 }, least: 0.97 },
    { options: { rank: 40, burnIn: 5 }, least: 0.97 },
    { options: { loss: "triplet" }, least: 0.9 },
    { options: { rank: 2, epochs: 300, threads: 1 }, least: 0.5 },
  ] as const)("reconstructs a tree, root innermost, with $options", async ({ options, least }) => {
    const graph = graphOf(treeClosure(1700));
    const embedding = await trainPoints(graph, { epochs: 60, ...options });
    expect(scoreLinks(embedding, targetRows(graph.groups, graph.pointCount)).map).toBeGreaterThan(least);
    const depths = [0, 21, 1699].map((point) => depth(vectorOf(embedding, point)));
    expect(depths).toEqual(depths.toSorted((a, b) => a - b));
  });

  it("draws a point nearer to the target of its heavier link", async () => {
    const group = groupOf(
      upTo(40).flatMap((point): Pair[] => [
        [point, 40 + (point % 8)],
        [point, 40 + ((point + 3) % 8)],
      ]),
    );
    for (const heavy of [0, 1]) {
      const weights = Float32Array.from(group.anchors, (_, link) => (link % 2 === heavy ? 9 : 1));
      const { vectors, rank } = await trainPoints(
        { pointCount: 48, groups: [{ ...group, weights }] },
        { spareLinked: false },
      );
      const apart = (link: number): number =>
        distance(vectorOf({ rank, vectors }, group.anchors[link]), vectors, group.targets[link] * rank);
      expect(
        upTo(40).filter((point) => apart(2 * point + heavy) < apart(2 * point + 1 - heavy)),
      ).toHaveLength(40);
    }
  });

  it("holds a point of no mobility still, and reports its progress to the end", async () => {
    const start = randomPoints({ count: 30, rank: 15 });
    const mobility = Float32Array.from(upTo(30), (point) => point % 2);
    const reports: number[] = [];
    const trained = await trainPoints(
      { ...graphOf(treeClosure(30)), start: start.vectors, mobility },
      {},
      (_, done, total) => reports.push(done / total),
    );
    expect(
      upTo(30).map((point) => Math.sign(distance(vectorOf(start, point), vectorOf(trained, point)))),
    ).toEqual([...mobility]);
    expect(reports).toEqual(reports.toSorted((a, b) => a - b));
    expect([reports[0], reports.at(-1)]).toEqual([0, 1]);
  });

  it("refuses a graph or options that it cannot train", async () => {
    const group = groupOf([[0, 1]]);
    await expect(trainPoints({ pointCount: 1, groups: [group] })).rejects.toThrow("points below 1");
    await expect(
      trainPoints({ pointCount: 2, groups: [{ ...group, weights: Float32Array.of(Number.NaN) }] }),
    ).rejects.toThrow("finite weight");
    await expect(
      trainPoints({ pointCount: 2, groups: [{ ...group, pool: { start: 0, end: 3 } }] }),
    ).rejects.toThrow("pool");
    await expect(trainPoints({ pointCount: 2, groups: [group] }, { rank: 129 })).rejects.toThrow("rank");
  });
});

describe("aliasTable", () => {
  it("gives each item its share of the weight", () => {
    const holds = fc.property(fc.array(fc.nat(1000), { maxLength: 50 }), (others) => {
      const weights = Float32Array.of(1, ...others);
      const { odds, aliases } = aliasTable(weights);
      const draws = new Float64Array(weights.length);
      odds.forEach((own, slot) => {
        draws[slot] += Math.min(own, 1);
        draws[aliases[slot]] += 1 - Math.min(own, 1);
      });
      const mean = weights.reduce((sum, weight) => sum + weight) / weights.length;
      weights.forEach((weight, item) => expect(draws[item]).toBeCloseTo(weight / mean, 9));
    });
    fc.assert(holds, { seed: 1 });
  });
});
