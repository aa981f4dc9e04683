import { transpose } from "../core/rows.js";
import { indexes, sum } from "../math/arrays.js";
import { MIN_RIM_GAP } from "../math/ball.js";
import { allocateRegions, type KernelMemory } from "../math/kernel.js";
import { shuffle, type Random } from "../math/random.js";
import { aliasTable } from "./alias-table.js";
import { targetRows } from "./link-rows.js";
import { newCounter, type SlicedJob } from "./threads.js";
import type { LinkGroup, Recipe, TrainingGraph } from "./trainer-options.js";
import { slicing } from "./training-slices.js";

/** A run of the trainer, laid out in shared memory. Posting it to a worker lets that worker join in. */
export interface TrainingJob extends SlicedJob {
  memory: KernelMemory;
  recipe: Recipe;
  linkCount: number;
  /** Whether the points set out from the origin. */
  growing: boolean;
  /** For each thread, what `src/kernels/lib/job.ts` declares. */
  constants: Record<string, number>[];
  /** The points, `stride` numbers each. */
  points: Float32Array;
  stride: number;
}

const LINE_FLOATS = 16;
const LINK_WORDS = 5;
const STEP_HEADER_BYTES = 16;
const BATCH_STEPS = 32;
/** The kernel reads a row sixteen items at a time, whatever its length. */
const ROW_OVERREAD_BYTES = 64;
/** Keeps each thread's scratch on its own page, out of reach of another core's prefetcher. */
const PAGE_BYTES = 4096;
/** A negative is not worth moving when its slope is below this share of an even split. */
const NEGLIGIBLE_SHARE = 0.03;
/** A point is slowed once it is the target of about this many links. */
const HUB_LINKS = 10;
/** The triplet loss wants each negative this much farther than the target, divided by the sharpness. */
export const TRIPLET_MARGIN = 2;

function roundUp(value: number, multiple: number): number {
  return Math.ceil(value / multiple) * multiple;
}

export function countLinks(groups: readonly LinkGroup[]): number {
  return sum(groups.map(({ anchors }) => anchors.length));
}

/** Writes the links in shuffled order, with the alias table that weights them. */
function writeLinks(table: Uint32Array, groups: readonly LinkGroup[], random: Random): void {
  const count = table.length / LINK_WORDS;
  const slots = shuffle(indexes(0, count), random);
  const slotWeights = new Float32Array(count);
  let written = 0;
  groups.forEach(({ anchors, targets, weights }, group) => {
    for (let link = 0; link < anchors.length; link++) {
      const slot = slots[written++];
      table[slot * LINK_WORDS] = anchors[link];
      table[slot * LINK_WORDS + 1] = targets[link];
      table[slot * LINK_WORDS + 2] = group;
      slotWeights[slot] = weights ? weights[link] : 1;
    }
  });
  const { odds, aliases } = aliasTable(slotWeights);
  for (let slot = 0; slot < count; slot++) {
    table[slot * LINK_WORDS + 3] = Math.min(odds[slot], 1) * 0xffffffff;
    table[slot * LINK_WORDS + 4] = aliases[slot];
  }
}

/** How often an epoch draws each point as a target. */
function drawsAsTarget(groups: readonly LinkGroup[], pointCount: number): Float64Array {
  const sums = new Float64Array(pointCount);
  for (const { targets, weights } of groups) {
    for (let link = 0; link < targets.length; link++) sums[targets[link]] += weights ? weights[link] : 1;
  }
  const meanWeight = sum(sums) / countLinks(groups);
  return sums.map((draws) => draws / (meanWeight || 1));
}

/** The regions that one thread needs for itself, as offsets from the start of its scratch, and their total size. */
function scratchLayout(
  listBytes: number,
  pointBytes: number,
): { offsets: [string, number][]; bytes: number } {
  const sizes = {
    GRADIENT: pointBytes,
    COPIES: (1 + listBytes / 4) * pointBytes,
    WORK: 8 * listBytes,
    MOVERS: listBytes,
    BATCH: BATCH_STEPS * (STEP_HEADER_BYTES + listBytes),
  };
  let end = 0;
  const offsets = Object.entries(sizes).map(([name, size]): [string, number] => [name, (end += size) - size]);
  return { offsets, bytes: roundUp(end, PAGE_BYTES) + PAGE_BYTES };
}

/** Lays out everything but the points' coordinates, which start as zeros. */
export function layOutJob(
  { pointCount, groups, start, mobility }: TrainingGraph,
  recipe: Recipe,
  random: Random,
): TrainingJob {
  const linkCount = countLinks(groups);
  const stride = roundUp(recipe.rank, LINE_FLOATS);
  const listBytes = 4 * roundUp(1 + recipe.negatives, 4);
  const scratch = scratchLayout(listBytes, 4 * stride);
  const { memory, addresses } = allocateRegions({
    POINTS: 4 * stride * pointCount,
    MOBILITY: 4 * pointCount,
    LINKS: 4 * LINK_WORDS * linkCount,
    POOLS: 8 * groups.length,
    TARGET_OFFSETS: 4 * (pointCount + 1),
    TARGETS: 4 * linkCount + ROW_OVERREAD_BYTES,
    ANCHOR_OFFSETS: 4 * (pointCount + 1),
    ANCHORS: 4 * linkCount + ROW_OVERREAD_BYTES,
    scratch: scratch.bytes * recipe.threads,
  });
  const words = (address: number, length: number): Uint32Array =>
    new Uint32Array(memory.buffer, address, length);
  const write = (address: number, values: ArrayLike<number>): void =>
    words(address, values.length).set(values);

  writeLinks(words(addresses.LINKS, LINK_WORDS * linkCount), groups, random);
  write(
    addresses.POOLS,
    groups.flatMap(({ pool }) => (pool ? [pool.start, pool.end - pool.start] : [0, pointCount])),
  );
  const targets = targetRows(groups, pointCount);
  const anchors = transpose(targets, pointCount);
  write(addresses.TARGET_OFFSETS, targets.offsets);
  write(addresses.TARGETS, targets.items);
  write(addresses.ANCHOR_OFFSETS, anchors.offsets);
  write(addresses.ANCHORS, anchors.items);
  new Float32Array(memory.buffer, addresses.MOBILITY, pointCount).set(
    drawsAsTarget(groups, pointCount).map(
      (draws, point) => (mobility?.[point] ?? 1) / (1 + draws / HUB_LINKS) ** recipe.hubDamping,
    ),
  );

  const shared = {
    ...addresses,
    POINT_BYTES: 4 * stride,
    LINK_COUNT: linkCount,
    SEED: Math.floor(random() * 2 ** 32),
    NEGATIVES: recipe.negatives,
    SPARE_LINKED: Number(recipe.spareLinked),
    TRIPLET_ODDS: recipe.loss === "triplet" ? Math.exp(-TRIPLET_MARGIN / recipe.sharpness) : 0,
    NEGLIGIBLE_SLOPE: NEGLIGIBLE_SHARE / recipe.negatives,
    SHARPNESS: recipe.sharpness,
    MIN_RIM_GAP,
    BATCH_STEPS,
    LIST_BYTES: listBytes,
  };
  const constants = Array.from({ length: recipe.threads }, (_, thread) => ({
    ...shared,
    ...Object.fromEntries(
      scratch.offsets.map(([name, offset]) => [name, addresses.scratch + thread * scratch.bytes + offset]),
    ),
  }));
  const points = new Float32Array(memory.buffer, addresses.POINTS, stride * pointCount);
  return {
    memory,
    recipe,
    linkCount,
    growing: !start,
    constants,
    points,
    stride,
    sliceCount: slicing({ recipe, linkCount }).count,
    nextSlice: newCounter(),
  };
}
