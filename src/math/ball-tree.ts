import { vectorOf, type Embedding } from "../core/embedding.js";
import { HorotoneError } from "../core/errors.js";
import { indexes } from "./arrays.js";
import { squaredNorm } from "./ball.js";
import { allocateRegions, type KernelMemory } from "./kernel.js";

/** A complete four-way k-d tree over points of the ball, laid out as `src/kernels/search.ts` describes. */
export interface BallTree {
  memory: KernelMemory;
  constants: Record<string, number>;
  /** The point at each position of the leaves. */
  order: Uint32Array;
  /** Gives the coordinates at a position, in an array that the next call overwrites. */
  pointAt: (position: number) => Float32Array;
  /** The largest 1 / (1 − |x|²) of any point. */
  maxScale: number;
}

const MAX_LEAF_POINTS = 64;
/** How many points are looked at to choose a split. */
const SPLIT_SAMPLE = 48;

/** Reorders `order` and `keys` together, from `start` up to `end`, so that the smallest keys come before `middle`. */
function partition(order: Uint32Array, keys: Float32Array, start: number, middle: number, end: number): void {
  for (let last = end - 1; start < last;) {
    const pivot = keys[middle];
    let [low, high] = [start, last];
    while (low <= high) {
      while (keys[low] < pivot) low++;
      while (keys[high] > pivot) high--;
      if (low > high) break;
      const [key, point] = [keys[low], order[low]];
      keys[low] = keys[high];
      order[low++] = order[high];
      keys[high] = key;
      order[high--] = point;
    }
    if (high < middle) start = low;
    if (middle < low) last = high;
  }
}

/** The axis along which a sample of the points varies most. */
function widestAxis({ rank, vectors }: Embedding, points: Uint32Array): number {
  const stride = Math.ceil(points.length / SPLIT_SAMPLE);
  const sampled = Math.ceil(points.length / stride);
  let [widest, most] = [0, 0];
  for (let axis = 0; axis < rank; axis++) {
    let sum = 0;
    let squares = 0;
    for (let at = 0; at < points.length; at += stride) {
      const value = vectors[points[at] * rank + axis];
      sum += value;
      squares += value * value;
    }
    const spread = squares - (sum * sum) / sampled;
    if (spread > most) [widest, most] = [axis, spread];
  }
  return widest;
}

/** Orders the points so that each run of `leafPoints`, and each power of two of such runs, lies close together. */
function arrange(embedding: Embedding, leafPoints: number, capacity: number): Uint32Array {
  const { rank, vectors } = embedding;
  const order = indexes(0, vectors.length / rank);
  const keys = new Float32Array(order.length);
  const split = (start: number, size: number): void => {
    const middle = start + size / 2;
    const end = Math.min(start + size, order.length);
    if (size === leafPoints || start >= end) return;
    if (middle < end) {
      const axis = widestAxis(embedding, order.subarray(start, end));
      for (let at = start; at < end; at++) keys[at] = vectors[order[at] * rank + axis];
      partition(order, keys, start, middle, end);
    }
    split(start, size / 2);
    split(middle, size / 2);
  };
  split(0, capacity);
  return order;
}

export function buildBallTree(embedding: Embedding): BallTree {
  const { rank, vectors } = embedding;
  const count = vectors.length / rank;
  const scales = new Float32Array(count).map((_, point) => 1 / (1 - squaredNorm(vectorOf(embedding, point))));
  const outside = scales.findIndex((scale) => !(scale >= 1 && scale < Infinity));
  if (outside >= 0)
    throw new HorotoneError("BAD_USER_INPUT", `Point ${outside} is not inside the unit ball.`);

  let leafCount = 4;
  while (leafCount * MAX_LEAF_POINTS < count) leafCount *= 4;
  const leafBlocks = Math.max(1, Math.ceil(count / leafCount / 4));
  const firstLeaf = (leafCount - 1) / 3;
  const [nodeFloats, blockFloats] = [4 + 8 * rank, 4 + 4 * rank];
  const { memory, addresses } = allocateRegions({
    QUERY: 16 * rank,
    HEAP: 8 * (firstLeaf + leafCount + 2),
    NODES: 4 * nodeFloats * firstLeaf,
    BLOCKS: 4 * blockFloats * leafBlocks * leafCount,
  });
  // What stays infinite holds no point, and is beyond any limit.
  const nodes = new Float32Array(memory.buffer, addresses.NODES, nodeFloats * firstLeaf).fill(Infinity);
  const blocks = new Float32Array(memory.buffer, addresses.BLOCKS, blockFloats * leafBlocks * leafCount).fill(
    Infinity,
  );
  for (let node = 0; node < firstLeaf; node++) {
    for (let axis = 0, high = node * nodeFloats + 8; axis < rank; axis++, high += 8)
      nodes.fill(-Infinity, high, high + 4);
  }
  const laneOf = (position: number): number => (position >> 2) * blockFloats + (position & 3);
  const boxOf = (node: number): number => ((node - 1) >> 2) * nodeFloats + ((node - 1) & 3);
  const widen = (at: number, low: number, high: number): void => {
    if (low < nodes[at + 4]) nodes[at + 4] = low;
    if (high > nodes[at + 8]) nodes[at + 8] = high;
  };

  const order = arrange(embedding, 4 * leafBlocks, 4 * leafBlocks * leafCount);
  order.forEach((point, position) => {
    const lane = laneOf(position);
    const box = boxOf(firstLeaf + Math.floor(position / (4 * leafBlocks)));
    blocks[lane] = scales[point];
    nodes[box] = Math.min(nodes[box], scales[point]);
    for (let axis = 0; axis < rank; axis++) {
      const value = vectors[point * rank + axis];
      blocks[lane + 4 + 4 * axis] = value;
      widen(box + 8 * axis, value, value);
    }
  });
  for (let node = firstLeaf + leafCount - 1; node > 4; node--) {
    const [own, above] = [boxOf(node), boxOf((node - 1) >> 2)];
    nodes[above] = Math.min(nodes[above], nodes[own]);
    for (let at = 0; at < 8 * rank; at += 8) widen(above + at, nodes[own + at + 4], nodes[own + at + 8]);
  }
  const constants = { ...addresses, RANK: rank, FIRST_LEAF: firstLeaf, LEAF_BLOCKS: leafBlocks };
  const coordinates = new Float32Array(rank);
  const pointAt = (position: number): Float32Array => {
    for (let axis = 0; axis < rank; axis++) coordinates[axis] = blocks[laneOf(position) + 4 + 4 * axis];
    return coordinates;
  };
  return {
    memory,
    constants,
    order,
    pointAt,
    maxScale: scales.reduce((most, scale) => Math.max(most, scale), 1),
  };
}
