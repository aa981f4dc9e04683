import gammaln from "@stdlib/math-base-special-gammaln";
import fc from "fast-check";
import { expect, it } from "vitest";
import { estimateStation } from "../../src/links/estimate-station.js";
import type { Belief } from "../../src/links/models.js";

const count = fc.oneof(fc.nat(3), fc.nat(60), fc.nat(100_000));
const pairs = fc.array(fc.tuple(count, count), { minLength: 1, maxLength: 40 });
const logBeta = (a: number, b: number): number => gammaln(a) + gammaln(b) - gammaln(a + b);

const MODELS = [
  {
    name: "spins",
    estimate: (rows: number[][]) =>
      estimateStation({ spins: rows.map(([n]) => n), days: rows.map(([, d]) => d + 0.5) }),
    logLikelihood: ({ alpha, beta }: Belief, [n, d]: number[]) =>
      gammaln(alpha + n) - gammaln(alpha) + alpha * Math.log(beta) - (alpha + n) * Math.log(beta + d + 0.5),
  },
  {
    name: "completions",
    estimate: (rows: number[][]) =>
      estimateStation({ successes: rows.map(([k]) => k), trials: rows.map(([k, m]) => k + m) }),
    logLikelihood: ({ alpha, beta }: Belief, [k, m]: number[]) =>
      logBeta(alpha + k, beta + m) - logBeta(alpha, beta),
  },
];

it.each(MODELS)("gives any $name finite scores and at least one link", ({ estimate }) => {
  fc.assert(
    fc.property(pairs, (rows) => {
      const { scores, linked } = estimate(rows);
      expect(scores.every((score) => score >= 0 && score < Infinity)).toBe(true);
      expect(linked).toContain(1);
    }),
    { seed: 1, numRuns: 1000 },
  );
});

it.each(MODELS)("fits $name with a prior that no nearby one beats", ({ estimate, logLikelihood }) => {
  fc.assert(
    fc.property(pairs, (rows) => {
      const { prior } = estimate(rows);
      fc.pre(prior.fit === "maximum-likelihood");
      const total = (belief: Belief): number =>
        rows.reduce((sum, row) => sum + logLikelihood(belief, row), 0);
      for (const a of [0.99, 1, 1.01]) {
        for (const b of [0.99, 1, 1.01]) {
          expect(total({ alpha: prior.alpha * a, beta: prior.beta * b })).toBeLessThan(total(prior) + 1e-6);
        }
      }
    }),
    { seed: 1, numRuns: 300 },
  );
});

it("prefers much evidence to a high ratio", () => {
  const { scores } = estimateStation({ successes: [2, 800, 10, 300, 50], trials: [2, 1000, 100, 1000, 100] });
  expect(scores[1]).toBeGreaterThan(scores[0]);
});

it("refuses impossible counts, naming the position", () => {
  expect(() => estimateStation({ successes: [1, 5], trials: [2, 4] })).toThrow(/position 1 has 5 in 4/);
  expect(() => estimateStation({ spins: [1], days: [] })).toThrow(/same, non-zero length/);
});
