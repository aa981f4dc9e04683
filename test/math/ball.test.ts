import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { vectorOf } from "../../src/core/embedding.js";
import { depth, distance, isInsideBall, keepInsideBall, travel } from "../../src/math/ball.js";
import { seededRandom, shuffle } from "../../src/math/random.js";
import { randomPoints } from "./points.js";

const triples = fc.record({ rank: fc.integer({ min: 2, max: 20 }), seed: fc.nat() }).map((options) => {
  const points = randomPoints({ ...options, count: 3, most: 0.999 });
  return [0, 1, 2].map((point) => vectorOf(points, point));
});

describe("the Poincaré ball", () => {
  it("gives known distances", () => {
    expect(distance([0, 0], [0.5, 0])).toBeCloseTo(Math.log(3), 14);
    expect(distance([0.5, 0], [0, 0.5])).toBeCloseTo(Math.acosh(1 + 1 / 0.75 ** 2), 14);
    expect(distance([0, 0], [1e-12, 0]) / 2e-12).toBeCloseTo(1, 12);
  });

  it("is a metric space in which depth is the distance from the origin", () => {
    const holds = fc.property(triples, ([u, v, w]) => {
      expect(distance(u, u)).toBe(0);
      expect(distance(u, v)).toBe(distance(v, u));
      expect(distance(u, w)).toBeLessThanOrEqual(distance(u, v) + distance(v, w) + 1e-9);
      expect(depth(u)).toBeCloseTo(distance(u, new Float32Array(u.length)), 9);
    });
    fc.assert(holds, { seed: 1 });
  });

  it("travels exactly as far as it is asked to", () => {
    const holds = fc.property(
      triples,
      fc.double({ min: 0, max: 5, noNaN: true }),
      ([from, direction], length) => {
        expect(distance(from, travel(from, direction, length))).toBeCloseTo(length, 7);
      },
    );
    fc.assert(holds, { seed: 1 });
  });

  it("draws a point back inside, even in single precision", () => {
    expect(isInsideBall([0.6, 0.8])).toBe(false);
    expect(isInsideBall([Number.NaN, 0])).toBe(false);
    expect(isInsideBall(keepInsideBall(Float32Array.of(0.6, 0.8)))).toBe(true);
  });
});

describe("seeded randomness", () => {
  it("repeats for one seed and differs for the next", () => {
    const draws = (seed: number): number[] => Array.from({ length: 5 }, seededRandom(seed));
    expect(draws(7)).toEqual(draws(7));
    expect(draws(8)).not.toEqual(draws(7));
    expect(draws(2 ** 32 + 7)).not.toEqual(draws(7));
  });

  it("shuffles into every order about equally often", () => {
    const random = seededRandom(1);
    const seen: Record<string, number> = {};
    for (let round = 0; round < 6000; round++) {
      const order = shuffle([1, 2, 3], random).join("");
      seen[order] = (seen[order] ?? 0) + 1;
    }
    expect(Object.keys(seen)).toHaveLength(6);
    for (const times of Object.values(seen)) expect(Math.abs(times - 1000)).toBeLessThan(120);
  });
});
