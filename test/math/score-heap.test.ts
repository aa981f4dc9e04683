import fc from "fast-check";
import { expect, it } from "vitest";
import { seededRandom, shuffle } from "../../src/math/random.js";
import { ScoreHeap } from "../../src/math/score-heap.js";

it("drains in the order of a full sort, through every refill and any number of ties", () => {
  fc.assert(
    fc.property(
      fc.integer({ min: 0, max: 9000 }),
      fc.constantFrom(1, 5, 1e9),
      fc.nat(),
      (size, levels, seed) => {
        const random = seededRandom(seed);
        const entities = shuffle(
          Uint32Array.from({ length: size }, (_, at) => at),
          random,
        );
        const scores = Float64Array.from(entities, () => Math.floor(random() * levels) - 2);
        const sorted = Array.from(entities, (entity, at) => [entity, scores[at]]).sort(
          (a, b) => b[1] - a[1] || a[0] - b[0],
        );
        const heap = new ScoreHeap(entities, scores);
        const drained = [];
        while (heap.size > 0) drained.push([heap.pop(), heap.score]);
        expect(drained.join()).toBe(sorted.join());
      },
    ),
    {
      seed: 3,
      numRuns: 60,
      examples: [
        [9000, 1e9, 1],
        [9000, 5, 2],
      ],
    },
  );
});
