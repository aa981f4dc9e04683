import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { analyseExperiment } from "../../src/experiment/analyse.js";
import { assignVariant, parseVariants } from "../../src/experiment/assign.js";
import { permutationTest } from "../../src/experiment/permutation.js";
import { seededRandom } from "../../src/math/random.js";

const variants = parseVariants("default=70,cmf=30");
const listeners = (count: number) => Array.from({ length: count }, (_, at) => `listener-${at}`);
const outcome = (variant: string, weeks: Record<string, number>) => ({
  variant,
  weeks: new Map(Object.entries(weeks)),
});

describe("assignment", () => {
  it("splits 70/30, and deals afresh for another experiment", () => {
    const pairs = listeners(20_000).map((key) =>
      ["spring", "autumn"].map((name) => assignVariant(name, key, variants).name),
    );
    const share = (test: (pair: string[]) => boolean) => pairs.filter(test).length / pairs.length;
    expect(share(([spring]) => spring === "default")).toBeCloseTo(0.7, 1.8);
    expect(share(([spring, autumn]) => spring === "default" && autumn === "default")).toBeCloseTo(0.49, 1.8);
  });

  it.each(["default", "a=1,a=2", "a=0,b=1", "a=x,b=1", "a=1,b=1,c=1", "=1,b=1"])(
    "refuses the variants %j",
    (text) => {
      expect(() => parseVariants(text)).toThrow(/two names with positive shares/);
    },
  );
});

describe("the permutation test", () => {
  const { cases } = JSON.parse(readFileSync(new URL("scipy-permutation.json", import.meta.url), "utf8"));

  it.each([0, 1, 2, 3])("agrees with SciPy on sample %i", (at) => {
    const { treatment, control, difference, pValue } = cases[at];
    const ours = permutationTest(treatment, control, 50_000, seededRandom(1));
    expect(ours.difference).toBeCloseTo(difference, 9);
    const standardError = 2 * Math.sqrt(((pValue / 2) * (1 - pValue / 2)) / 33_000);
    expect(Math.abs(ours.pValue - pValue)).toBeLessThan(4 * standardError);
  });

  it("rejects about 5% of A/A experiments", () => {
    const random = seededRandom(5);
    const minutes = (count: number) => Array.from({ length: count }, () => -60 * Math.log(1 - random()));
    const pValues = Array.from(
      { length: 2000 },
      () => permutationTest(minutes(70), minutes(30), 399, random).pValue,
    );
    const rate = pValues.filter((pValue) => pValue <= 0.05).length / pValues.length;
    expect(rate).toBeGreaterThan(0.035);
    expect(rate).toBeLessThan(0.065);
  });

  it("finds nothing where all outcomes are equal", () => {
    expect(permutationTest([0.1, 0.1, 0.1], [0.1, 0.1], 100, seededRandom(1)).pValue).toBe(1);
  });
});

describe("the analysis", () => {
  const settings = { shuffles: 200, seed: 1 };

  it("gives t bands, counts a missing week as zero, and orders weeks by number", () => {
    const result = analyseExperiment(
      [
        ...[10, 20, 30, 40].map((minutes) => outcome("default", { 2: minutes })),
        outcome("cmf", { 2: 20, 10: 8 }),
        outcome("cmf", { 2: 20 }),
      ],
      variants,
      settings,
    );
    const [second, tenth] = result.weeks;
    expect(second.treatment.low).toBeCloseTo(4.4574, 3);
    expect(second.lift!.value).toBeCloseTo(0.25);
    expect(tenth).toMatchObject({ week: "10", treatment: { value: 0 }, control: { value: 4 } });
    expect(result.lift!.value).toBeCloseTo(25 / 24 - 1);
    expect(result.histogram.reduce((sum, { count }) => sum + count, 0)).toBe(200);
  });

  it("flags a skewed split", () => {
    const split = (treated: number) =>
      analyseExperiment(
        listeners(1000).map((_, at) => outcome(at < treated ? "default" : "cmf", { "": at % 7 })),
        variants,
        settings,
      ).split;
    expect(split(650)).toEqual({ skewed: true, pValue: expect.closeTo(0.00056, 5) });
    expect(split(690).skewed).toBe(false);
  });
});
