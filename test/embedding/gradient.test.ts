import { describe, expect, it } from "vitest";
import { vectorOf } from "../../src/core/embedding.js";
import { trainPoints } from "../../src/embedding/train-points.js";
import type { TrainerOptions } from "../../src/embedding/trainer-options.js";
import { TRIPLET_MARGIN } from "../../src/embedding/training-job.js";
import { distance, squaredNorm } from "../../src/math/ball.js";
import { randomPoints } from "../math/points.js";
import { groupOf } from "./graphs.js";

const RATE = 0.015;
const NUDGE = 1e-7;

/** One step of the real kernel on the link 0 → 1, whose negatives are all point 2. */
async function stepOnce(start: Float32Array, options: TrainerOptions): Promise<Float32Array> {
  const groups = [{ ...groupOf([[0, 1]]), pool: { start: 2, end: 3 } }];
  return (await trainPoints({ pointCount: 3, groups, start }, { epochs: 1, hubDamping: 0, ...options }))
    .vectors;
}

describe.each([2, 15, 16, 17, 128])("the kernel at rank %i", (rank) => {
  it.each([
    { loss: "softmax", sharpness: 1, negatives: 1, most: 0.5 },
    { loss: "softmax", sharpness: 1, negatives: 10, most: 0.98 },
    { loss: "softmax", sharpness: 2, negatives: 5, most: 0.8 },
    { loss: "triplet", sharpness: 1, negatives: 6, most: 0.8 },
  ] as const)("steps down the finite-difference gradient of %o", async ({ most, ...options }) => {
    const start = randomPoints({ count: 3, rank, least: most ** 1.2, most, seed: rank }).vectors;
    const loss = (vectors: Float64Array): number => {
      const anchor = vectors.subarray(0, rank);
      const lead = distance(anchor, vectors, rank) - distance(anchor, vectors, 2 * rank);
      if (options.loss === "triplet") return Math.max(0, TRIPLET_MARGIN / options.sharpness + lead);
      return Math.log1p(options.negatives * Math.exp(options.sharpness * lead)) / options.sharpness;
    };
    const nudged = (at: number, by: number): number =>
      loss(Float64Array.from(start).with(at, start[at] + by));

    const moved = await stepOnce(start, { ...options, rank, learningRate: RATE });
    for (let point = 0; point < 3; point++) {
      const before = vectorOf({ rank, vectors: start }, point);
      // The Riemannian gradient is the Euclidean one times (1 − |x|²)² / 4.
      // A point that a step draws many times moves by the share of one draw.
      const scale = (RATE * (1 - squaredNorm(before)) ** 2) / 4 / (point === 2 ? options.negatives : 1);
      const expected = Array.from(
        before,
        (_, axis) =>
          (-scale * (nudged(point * rank + axis, NUDGE) - nudged(point * rank + axis, -NUDGE))) / (2 * NUDGE),
      );
      const error = expected.map((change, axis) => moved[point * rank + axis] - before[axis] - change);
      expect(Math.hypot(...error) / Math.hypot(...expected)).toBeLessThan(0.02);
    }
  });

  it("follows the geodesic in a long step", async () => {
    const start = randomPoints({ count: 3, rank, least: 0.95, most: 0.96, seed: 5 }).vectors;
    start.copyWithin(2 * rank, 0, rank).set([start[0] * 0.9], 2 * rank);
    const moved = await stepOnce(start, { rank, loss: "triplet", negatives: 1, learningRate: 0.8 });
    const [anchor, target] = [0, 1].map((point) => vectorOf({ rank, vectors: start }, point));
    const length = distance(target, moved, rank);
    expect(length).toBeCloseTo(2 * Math.atanh(0.4), 3);
    expect(distance(anchor, moved, rank)).toBeCloseTo(distance(anchor, target) - length, 3);
  });
});
