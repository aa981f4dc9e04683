import { describe, expect, it } from "vitest";
import { placePoint } from "../../src/embedding/place.js";
import { depth, distance, isInsideBall } from "../../src/math/ball.js";

const [u, v] = [
  [0.9, 0, 0],
  [0.1, 0.7, 0.2],
];

describe("placePoint", () => {
  it("finds the hyperbolic midpoint of two equal neighbours", () => {
    const middle = placePoint(
      [
        { vector: u, weight: 2 },
        { vector: v, weight: 2 },
      ],
      0,
      0,
    );
    for (const end of [u, v]) expect(distance(middle, end)).toBeCloseTo(distance(u, v) / 2, 5);
  });

  it("leans to the heavier neighbour", () => {
    const placed = placePoint([
      { vector: u, weight: 1 },
      { vector: v, weight: 30 },
    ]);
    expect(distance(placed, v)).toBeLessThan(distance(placed, u));
  });

  it("sets each seed's point apart, beyond a lone neighbour", () => {
    const [first, again, second] = [1, 1, 2].map((seed) => placePoint([{ vector: u, weight: 1 }], seed));
    expect(again).toEqual(first);
    expect(distance(first, second)).toBeGreaterThan(0.01);
    expect(depth(first)).toBeGreaterThan(depth(u));
  });

  it("stays inside the ball at the rim, and with weights of any size", () => {
    for (const weight of [1e-200, 1, 1e200]) {
      const rim = [0.9999999, 0, 0];
      const placed = placePoint([
        { vector: rim, weight },
        { vector: rim, weight },
      ]);
      expect(isInsideBall(placed)).toBe(true);
      expect(depth(placed)).toBeGreaterThan(13);
    }
  });

  it("needs a neighbour", () => {
    expect(() => placePoint([{ vector: u, weight: 0 }])).toThrow("positive weight");
  });
});
