import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { vectorOf, type Embedding } from "../../src/core/embedding.js";
import { distance, travel, type Point } from "../../src/math/ball.js";
import { BallIndex, type Neighbour } from "../../src/math/ball-index.js";
import { randomPoints } from "./points.js";

function scan(points: Embedding, query: Point): Neighbour[] {
  return Array.from({ length: points.vectors.length / points.rank }, (_, point) => ({
    point,
    distance: distance(query, vectorOf(points, point)),
  })).sort((a, b) => a.distance - b.distance);
}

describe("BallIndex", () => {
  it.each([0.1, 0.9, 0.99999, 0.9999998])("matches a full scan out to radius %f", (most) => {
    const points = randomPoints({ count: 3000, rank: 15, least: most ** 8, most });
    const index = new BallIndex(points);
    for (let point = 0; point < 20; point++) {
      const query = vectorOf(points, point);
      expect(index.nearest(query, { limit: 20 })).toEqual(scan(points, query).slice(0, 20));
    }
  });

  it("matches a full scan for any size, rank, limit and filter", () => {
    const shapes = fc.record({ count: fc.nat(1200), rank: fc.integer({ min: 2, max: 128 }), seed: fc.nat() });
    const holds = fc.property(shapes, fc.nat(400), fc.integer({ min: 1, max: 50 }), (shape, limit, every) => {
      const points = randomPoints({ ...shape, most: 0.9999 });
      const query = randomPoints({ ...shape, count: 1, seed: shape.seed + 1 }).vectors;
      const accept = (point: number): boolean => point % every === 0;
      const expected = scan(points, query).filter(({ point }) => accept(point));
      expect(new BallIndex(points).nearest(query, { limit, accept })).toEqual(expected.slice(0, limit));
    });
    fc.assert(holds, { seed: 1, numRuns: 40 });
  });

  it("is exact in a tight cluster at the rim, for a query that single precision cannot hold", () => {
    const centre = [0.6 * 0.999995, 0.8 * 0.999995, 0];
    const directions = randomPoints({ count: 2000, rank: 3 });
    const vectors = new Float32Array(6000);
    for (let point = 0; point < 2000; point++)
      vectors.set(travel(centre, vectorOf(directions, point), (point % 50) / 250), 3 * point);
    const points = { rank: 3, vectors };
    const index = new BallIndex(points);
    for (let point = 0; point < 20; point++) {
      const query = travel(centre, vectorOf(directions, point), 0.1);
      expect(index.nearest(query, { limit: 10 })).toEqual(scan(points, query).slice(0, 10));
    }
  });

  it("breaks ties by index, across pages too", () => {
    const distinct = randomPoints({ count: 7, rank: 4 });
    const points = {
      rank: 4,
      vectors: Float32Array.from({ length: 4 * 500 }, (_, at) => distinct.vectors[at % 28]),
    };
    const [index, query] = [new BallIndex(points), vectorOf(points, 3)];
    const joined: Neighbour[] = [];
    for (let page = 0; page < 20; page++)
      joined.push(...index.nearest(query, { limit: 30, after: joined.at(-1) }));
    expect(joined).toEqual(scan(points, query));
  });

  it("refuses points and queries that are not inside the ball", () => {
    expect(() => new BallIndex({ rank: 2, vectors: Float32Array.of(0, 0, 1, 0) })).toThrow(
      "Point 1 is not inside",
    );
    const index = new BallIndex(randomPoints({ count: 5, rank: 2 }));
    for (const query of [[1, 0], [Number.NaN, 0], [0]])
      expect(() => index.nearest(query, { limit: 1 })).toThrow("norm below 1");
  });
});
