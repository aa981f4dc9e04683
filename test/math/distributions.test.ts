import { readFileSync } from "node:fs";
import fc from "fast-check";
import { expect, it } from "vitest";
import { betaDensity, gammaDensity, percentile, solveBetaLogit } from "../../src/math/distributions.js";
import { quantilesAt } from "../../src/math/distributions-table.js";

const gammaQuantile = (p: number, a: number): number => quantilesAt(p).gamma(a);
const betaQuantile = (p: number, a: number, b: number): number => quantilesAt(p).beta(a, b);

/** Rows of probability, shapes and quantile, from scipy.special's gammaincinv and betaincinv. */
const scipy = JSON.parse(
  readFileSync(new URL("../fixtures/scipy-quantiles.json", import.meta.url), "utf8"),
) as Record<"gamma" | "beta", number[][]>;

const SMALLEST_NORMAL = 2.3e-308;
const isNear = (value: number, expected: number): boolean =>
  Math.abs(value - expected) <= 1e-6 * expected + SMALLEST_NORMAL;
const shape = fc.integer({ min: -1000, max: 6000 }).map((power) => 10 ** (power / 1000));
const probability = fc.constantFrom(0.001, 0.01, 0.05, 0.3, 0.5, 0.95, 0.998);

it("gives SciPy's gamma quantiles for shapes from 0.01 to a million", () => {
  expect(scipy.gamma.filter(([p, a, expected]) => !isNear(gammaQuantile(p, a), expected))).toEqual([]);
});

it("gives SciPy's beta quantiles for shapes from 0.01 to a million", () => {
  expect(scipy.beta.filter(([p, a, b, expected]) => !isNear(betaQuantile(p, a, b), expected))).toEqual([]);
});

it("mirrors a beta quantile when the shapes are swapped", () => {
  fc.assert(
    fc.property(probability, shape, shape, (p, a, b) => {
      expect(betaQuantile(p, a, b) + betaQuantile(1 - p, b, a)).toBeCloseTo(1, 6);
    }),
    { seed: 1, numRuns: 3000 },
  );
});

it("raises a gamma quantile with its probability and its shape", () => {
  fc.assert(
    fc.property(probability, shape, (p, a) => {
      expect(gammaQuantile(p + 0.001, a)).toBeGreaterThan(gammaQuantile(p, a));
      expect(gammaQuantile(p, a + 1)).toBeGreaterThan(gammaQuantile(p, a));
    }),
    { seed: 1, numRuns: 1000 },
  );
});

it("has densities that match their closed forms", () => {
  expect(gammaDensity(0.5, 2, 3)).toBeCloseTo(9 * 0.5 * Math.exp(-1.5), 12);
  expect(betaDensity(0.25, 2, 3)).toBeCloseTo(12 * 0.25 * 0.75 ** 2, 12);
});

it("interpolates a percentile between the two nearest values", () => {
  expect(percentile([4, 1, 3, 2], 75)).toBe(3.25);
  expect(percentile([7], 75)).toBe(7);
  fc.assert(
    fc.property(
      fc.array(fc.integer({ min: 0, max: 20 }), { minLength: 1, maxLength: 300, size: "max" }),
      fc.integer({ min: 0, max: 100 }),
      (values, percent) => {
        const sorted = values.toSorted((a, b) => a - b);
        const at = ((values.length - 1) * percent) / 100;
        expect(percentile(values, percent)).toBeCloseTo(
          sorted[Math.floor(at)] * (1 - (at % 1)) + sorted[Math.ceil(at)] * (at % 1),
          9,
        );
      },
    ),
    { seed: 1 },
  );
});

it("interpolates scores to within 1e-7 of solving for them", () => {
  fc.assert(
    fc.property(shape, shape, (a, b) => {
      const solved = 1 / (1 + Math.exp(-solveBetaLogit(0.05, a, b)));
      expect(Math.abs(betaQuantile(0.05, a, b) / solved - 1)).toBeLessThan(1e-7);
    }),
    { seed: 1, numRuns: 3000 },
  );
});
