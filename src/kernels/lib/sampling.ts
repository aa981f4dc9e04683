// Draws a batch of steps. Each pass is a short loop over the batch, so that its cache misses overlap.
import {
  ANCHOR_OFFSETS,
  ANCHORS,
  BATCH,
  WEIGHTS,
  LINK_COUNT,
  LINKS,
  NEGATIVES,
  POINT_BYTES,
  POINTS,
  POOLS,
  SEED,
  STEP_BYTES,
  TARGET_OFFSETS,
  TARGETS,
  MODE,
  RIVALS,
} from "./job";

// Where a step keeps its parts. The candidates are the target and then the negatives.
export const ANCHOR: usize = 0;
const POOL: usize = 4;
export const TARGET: usize = 8;
const FIRST_NEGATIVE: usize = 12;

const LINK_BYTES: usize = 20;
const GOLDEN: u64 = 0x9e3779b97f4a7c15;

/** 32 random bits from a counter that rises by `GOLDEN`. Draws do not wait on one another. */
function randomBits(counter: u64): u64 {
  return ((counter ^ (counter >> 32)) * 0xd6e8feb86659fd93) >> 32;
}

function randomBelow(counter: u64, limit: u32): u32 {
  return u32((randomBits(counter) * u64(limit)) >> 32);
}

/** Takes the links in turn, each giving way to its alias at the odds that make draws follow the weights. */
function drawLinks(end: usize, firstStep: u64, counter: u64): void {
  let slot = u32(firstStep % u64(LINK_COUNT));
  for (let step = BATCH; step < end; step += STEP_BYTES) {
    const own = LINKS + slot * LINK_BYTES;
    const stays = u32(randomBits((counter += GOLDEN))) <= load<u32>(own, 12);
    const link = LINKS + select<u32>(slot, load<u32>(own, 16), stays) * LINK_BYTES;
    store<u32>(step, load<u32>(link), ANCHOR);
    store<u32>(step, load<u32>(link, 4), TARGET);
    store<u32>(step, POOLS + (load<u32>(link, 8) << 3), POOL);
    slot = select<u32>(0, slot + 1, slot + 1 == LINK_COUNT);
  }
}

/** In every step, sets part `to` to a random member of the row of part `from`, or to `from` if that has none. */
function hop(end: usize, offsets: usize, items: usize, from: usize, to: usize, counter: u64): void {
  for (let step = BATCH; step < end; step += STEP_BYTES) {
    const point = load<u32>(step + from);
    const start = load<u32>(offsets + (point << 2));
    const length = load<u32>(offsets + (point << 2), 4) - start;
    const member = load<u32>(items + ((start + randomBelow((counter += GOLDEN), length)) << 2));
    store<u32>(step + to, select<u32>(member, point, length > 0));
  }
}

function rival(end: usize, to: usize, counter: u64): void {
  for (let step = BATCH; step < end; step += STEP_BYTES) {
    store<u32>(
      step + to,
      load<u32>(RIVALS + (load<u32>(step) << 6) + (randomBelow((counter += GOLDEN), 16) << 2)),
    );
  }
}

/** Fills the first `count` negatives by short walks, which find the points most easily mistaken for a target. */
function drawNearby(end: usize, count: u32, counter: u64): void {
  for (let negative: u32 = 0; negative < count; negative++) {
    const to = FIRST_NEGATIVE + (negative << 2);
    counter += GOLDEN << 16;
    const mode = (MODE >> ((negative & 7) << 2)) & 15;
    if (mode == 1) hop(end, ANCHOR_OFFSETS, ANCHORS, TARGET, to, counter);
    else if (mode == 2) hop(end, TARGET_OFFSETS, TARGETS, to - 4, to, counter);
    else if (mode == 3) {
      hop(end, TARGET_OFFSETS, TARGETS, ANCHOR, to, counter);
      hop(end, ANCHOR_OFFSETS, ANCHORS, to, to, counter + (GOLDEN << 8));
    } else if (mode == 4) hop(end, ANCHOR_OFFSETS, ANCHORS, ANCHOR, to, counter);
    else if (mode == 5) rival(end, to, counter);
    else if (mode == 6) {
      hop(end, ANCHOR_OFFSETS, ANCHORS, TARGET, to, counter);
      hop(end, TARGET_OFFSETS, TARGETS, to, to, counter + (GOLDEN << 8));
    }
  }
}

/** Draws the other negatives evenly from the pool, and so replaces any walk that ended outside it. */
function drawFromPools(end: usize, nearby: u32, counter: u64): void {
  for (let step = BATCH; step < end; step += STEP_BYTES) {
    const start = load<u32>(load<u32>(step, POOL));
    const length = load<u32>(load<u32>(step, POOL), 4);
    let at = step + FIRST_NEGATIVE;
    for (const last = at + (nearby << 2); at < last; at += 4) {
      if (load<u32>(at) - start >= length) store<u32>(at, start + randomBelow((counter += GOLDEN), length));
    }
    for (const last = step + FIRST_NEGATIVE + (NEGATIVES << 2); at < last; at += 4) {
      store<u32>(at, start + randomBelow((counter += GOLDEN), length));
    }
  }
}

/** WebAssembly has no prefetch, so this reads a word of every point. Storing the result keeps the reads. */
function prefetch(end: usize): void {
  let seen: u32 = 0;
  for (let step = BATCH; step < end; step += STEP_BYTES) {
    const anchor = load<u32>(step, ANCHOR);
    seen ^=
      load<u32>(POINTS + anchor * POINT_BYTES) ^
      load<u32>(TARGETS + (load<u32>(TARGET_OFFSETS + (anchor << 2)) << 2));
    for (let at = step + TARGET, last = at + (NEGATIVES << 2); at <= last; at += 4) {
      seen ^= load<u32>(POINTS + load<u32>(at) * POINT_BYTES);
    }
  }
  store<u32>(WEIGHTS, seen);
}

/** Fills the batch up to `end`. What is drawn depends only on the seed and the number of the first step. */
export function drawBatch(end: usize, firstStep: u64, nearby: u32): void {
  const counter = (randomBits((firstStep + 1) * GOLDEN) << 32) + (u64(SEED) << 24) * GOLDEN + firstStep;
  drawLinks(end, firstStep, counter);
  drawNearby(end, nearby, counter);
  drawFromPools(end, nearby, counter + (GOLDEN << 8));
  prefetch(end);
}

/** Whether `point` is among the targets of `anchor`. */
export function isLinked(anchor: u32, point: u32): bool {
  let start = load<u32>(TARGET_OFFSETS + (anchor << 2));
  let length = load<u32>(TARGET_OFFSETS + (anchor << 2), 4) - start;
  while (length > 16) {
    const half = length >> 1;
    start = select<u32>(start + half, start, load<u32>(TARGETS + ((start + half) << 2)) <= point);
    length -= half;
  }
  const row = TARGETS + (start << 2);
  const sought = i32x4.splat(point);
  const low = i16x8.narrow_i32x4_s(i32x4.eq(v128.load(row), sought), i32x4.eq(v128.load(row, 16), sought));
  const high = i16x8.narrow_i32x4_s(
    i32x4.eq(v128.load(row, 32), sought),
    i32x4.eq(v128.load(row, 48), sought),
  );
  return (i8x16.bitmask(i8x16.narrow_i16x8_s(low, high)) & ((1 << length) - 1)) != 0;
}
