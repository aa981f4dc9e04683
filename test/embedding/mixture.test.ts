import fc from "fast-check";
import { expect, it } from "vitest";
import { distance } from "../../src/math/ball.js";
import { padded, toBall, toHyperboloid } from "../../src/math/hyperboloid.js";
import { allocateRegions, startKernel } from "../../src/math/kernel.js";
import { seededRandom } from "../../src/math/random.js";

const [VOTERS, NEGATIVES, SHARPNESS] = [3, 16, 4];
/** So large that one AdaGrad step is the gradient over its root, whatever the gradient. */
const SQUARES = 1e8;

/** The loss as docs/embedding.md gives it, in double precision and in the ball. */
function loss(
  thetas: number[][],
  bases: number[],
  voters: number[],
  negatives: number[],
  targets: number[],
  pairs: boolean,
): number {
  const point = (at: number) => {
    const theta = thetas[at].map((value, axis) => value + (thetas[bases[at]]?.[axis] ?? 0));
    return theta.map((value) => value / (1 + Math.hypot(1, ...theta)));
  };
  const vote = (from: number, to: number) =>
    from === to ? 0 : Math.exp(-SHARPNESS * distance(point(from), point(to)));
  const probability = (from: number, to: number) =>
    vote(from, to) / (vote(from, to) + negatives.reduce((sum, other) => sum + vote(from, other), 0));
  return targets.reduce(
    (sum, target, at) =>
      sum -
      Math.log((pairs ? [voters[at]] : voters).reduce((all, voter) => all + probability(voter, target), 0)),
    0,
  );
}

it.each([
  [3, false],
  [15, false],
  [15, true],
  [16, true],
])("a step at rank %i follows the gradient of the loss (pairs: %s)", (rank, pairs) => {
  const random = seededRandom(rank);
  const count = 2 * VOTERS + NEGATIVES + 1;
  const thetas = Array.from({ length: count }, () =>
    Array.from({ length: rank }, () => Math.fround((random() - 0.5) / Math.sqrt(rank))),
  );
  // The first voter and the first negative are offsets from the last point.
  const bases = thetas.map((_, at) => (at === 0 || at === VOTERS ? count - 1 : count));
  const range = (from: number, length: number) => Array.from({ length }, (_, at) => from + at);
  const [voters, negatives] = [range(0, VOTERS), range(VOTERS, NEGATIVES)];
  const targets = pairs ? range(VOTERS + NEGATIVES, VOTERS) : voters;

  const stride = padded(rank + 1);
  const regions = [
    "PARAMETERS",
    "STATES",
    "POINTS",
    "COLUMNS",
    "VOTES",
    "SLOPES",
    "LIST",
    "GRADIENTS",
    "SUMS",
  ];
  const { memory, addresses } = allocateRegions(Object.fromEntries(regions.map((name) => [name, 8192])));
  const constants = {
    ...addresses,
    RANK: rank,
    POINT_BYTES: 4 * stride,
    SHARPNESS,
    ORIGIN: count,
    NEGATIVES,
  };
  const { learn } = startKernel<{ learn: (...values: unknown[]) => void }>("mixture", memory, constants);
  const parameters = new Float32Array(memory.buffer, addresses.PARAMETERS);
  thetas.forEach((theta, at) => {
    parameters.set(theta, at * stride);
    new Uint32Array(memory.buffer, addresses.STATES)[4 * at] = bases[at];
    new Float32Array(memory.buffer, addresses.STATES).set([0, 1, SQUARES], 4 * at + 1);
  });
  new Uint32Array(memory.buffer, addresses.LIST).set([
    ...voters,
    ...negatives,
    ...targets,
    ...Array(16 - VOTERS).fill(count),
  ]);
  learn(VOTERS, NEGATIVES + 16, pairs, Math.sqrt(SQUARES));

  thetas.forEach((theta, at) => {
    theta.forEach((value, axis) => {
      const lossAt = (shift: number) =>
        loss(thetas.with(at, theta.with(axis, value + shift)), bases, voters, negatives, targets, pairs);
      expect(value - parameters[at * stride + axis]).toBeCloseTo((lossAt(1e-6) - lossAt(-1e-6)) / 2e-6, 3);
    });
  });
});

it("maps a point to the hyperboloid and back", () => {
  const coordinates = fc.array(fc.double({ min: -0.49, max: 0.49, noNaN: true }), {
    minLength: 4,
    maxLength: 4,
  });
  const property = fc.property(coordinates, (point) => {
    const lifted = new Float32Array(5);
    toHyperboloid(point, lifted, 0);
    expect(lifted[4] / Math.hypot(1, ...lifted.subarray(0, 4))).toBeCloseTo(1, 5);
    toBall(lifted.subarray(0, 4)).forEach((value, axis) => expect(value).toBeCloseTo(point[axis], 5));
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});
