import fc from "fast-check";
import { expect, it } from "vitest";
import { Tally } from "../../src/math/tally.js";

it("gives the best sums as a full sort would, ties in index order, however often it is reused", () => {
  const tally = new Tally();
  const property = fc.property(
    fc.array(fc.tuple(fc.nat(40), fc.nat(4)), { maxLength: 90 }),
    fc.nat(50),
    (adds, limit) => {
      const sums: number[] = Array(41).fill(0);
      tally.reset(sums.length);
      for (const [entity, amount] of adds) {
        tally.add(entity, amount);
        sums[entity] += amount;
      }
      const sorted = [...sums.keys()]
        .filter((entity) => sums[entity] > 0)
        .sort((a, b) => sums[b] - sums[a] || a - b);
      expect(tally.best(limit)).toEqual(sorted.slice(0, limit));
    },
  );
  fc.assert(property, { seed: 1 });
});
