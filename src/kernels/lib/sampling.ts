// Draws a batch of steps. Each pass is a short loop over the batch, so that its cache misses overlap.
import {
  ANCHOR_OFFSETS,
  ANCHORS,
  BATCH,
  LINK_COUNT,
  LINKS,
  LIST_BYTES,
  NEGATIVES,
  POINT_BYTES,
  POINTS,
  POOLS,
  SEED,
  SPARE_LINKED,
  TARGET_OFFSETS,
  TARGETS,
} from "./job";

// Where a step keeps its parts. A candidate that is the anchor itself stands for no candidate.
const POOL: usize = 0;
const PREFETCHED: usize = 4;
export const ANCHOR: usize = 12;
export const TARGET: usize = 16;
const FIRST_NEGATIVE: usize = 20;

const LINK_BYTES: usize = 20;
const GOLDEN: u64 = 0x9e3779b97f4a7c15;
/** Sets the counters of two passes far apart. */
const NEXT_PASS: u64 = GOLDEN << 50;
/** A row this short is searched in four comparisons. */
const SHORT_ROW: u32 = 16;

export function stepBytes(): usize {
  return TARGET + LIST_BYTES;
}

/** 32 random bits from a counter that rises by `GOLDEN`. Draws do not wait on one another. */
function randomBits(counter: u64): u64 {
  return ((counter ^ (counter >> 32)) * 0xd6e8feb86659fd93) >> 32;
}

function randomBelow(counter: u64, limit: u32): u32 {
  return u32((randomBits(counter) * u64(limit)) >> 32);
}

/** A number from 0 up to 1 for the batch that begins at a step. */
export function batchLot(firstStep: u64): f32 {
  return f32(randomBelow(firstStep * GOLDEN, 1 << 24)) / f32(1 << 24);
}

/** Takes the links in turn, each giving way to its alias at the odds that make draws follow the weights. */
function drawLinks(end: usize, firstStep: u64, counter: u64): void {
  let slot = u32(firstStep % u64(LINK_COUNT));
  for (let step = BATCH; step < end; step += stepBytes()) {
    const own = LINKS + slot * LINK_BYTES;
    const yields = u32(u32(randomBits((counter += GOLDEN))) > load<u32>(own, 12));
    const link = own + yields * (load<u32>(own, 16) - slot) * LINK_BYTES;
    store<u32>(step, load<u32>(link), ANCHOR);
    store<u32>(step, POOLS + (load<u32>(link, 8) << 3), POOL);
    v128.store(step + LIST_BYTES, v128.load32_splat(link));
    store<u32>(step, load<u32>(link, 4), TARGET);
    if (++slot == LINK_COUNT) slot = 0;
  }
}

/** In every step, sets part `to` to a random member of the row of part `from`, which must not be empty. */
function hop(end: usize, offsets: usize, items: usize, from: usize, to: usize, counter: u64): void {
  for (let step = BATCH; step < end; step += stepBytes()) {
    const row = offsets + (load<u32>(step + from) << 2);
    const member = load<u32>(row) + randomBelow((counter += GOLDEN), load<u32>(row, 4) - load<u32>(row));
    store<u32>(step + to, load<u32>(items + (member << 2)));
  }
}

/**
 * Fills the first negatives with the points most easily mistaken for a target: in turn another anchor of the same
 * target, which is a sibling, and one of that sibling's targets.
 */
function drawNearby(end: usize, nearby: u32, counter: u64): void {
  for (let negative: u32 = 0; negative < nearby; negative++, counter += NEXT_PASS) {
    const to = FIRST_NEGATIVE + (negative << 2);
    if (negative & 1) hop(end, TARGET_OFFSETS, TARGETS, to - 4, to, counter);
    else hop(end, ANCHOR_OFFSETS, ANCHORS, TARGET, to, counter);
  }
}

/** Whether `point` is among the `length` ascending items at `row`. */
function holds(row: usize, length: u32, point: u32): bool {
  while (length > SHORT_ROW) {
    const half = length >> 1;
    row += u32(load<u32>(row + (half << 2)) <= point) * (half << 2);
    length -= half;
  }
  const sought = i32x4.splat(point);
  const low = i16x8.narrow_i32x4_s(i32x4.eq(v128.load(row), sought), i32x4.eq(v128.load(row, 16), sought));
  const high = i16x8.narrow_i32x4_s(
    i32x4.eq(v128.load(row, 32), sought),
    i32x4.eq(v128.load(row, 48), sought),
  );
  return u32(ctz(i8x16.bitmask(i8x16.narrow_i16x8_s(low, high)))) < length;
}

/**
 * Where a negative's draw stands in the run's one stream of them, relative to its step. The offsets overlap,
 * so up to 16 steps in quick succession meet the same point. Each draw is still even, and most find it in the cache.
 */
function streamOffset(negative: u32): u64 {
  return u64((negative & 15) << 2) * GOLDEN + u64(negative >> 4) * (GOLDEN << 44);
}

/**
 * Draws the other negatives evenly from the pool, and so replaces each nearby one that is outside it, or spared.
 * A spared point that is drawn here is struck out and not drawn again, so that even a complete graph ends.
 */
function drawFromPools(end: usize, nearby: u32, counter: u64): void {
  for (let step = BATCH; step < end; step += stepBytes(), counter += GOLDEN) {
    const start = load<u32>(load<u32>(step, POOL));
    const size = load<u32>(load<u32>(step, POOL), 4);
    const anchor = load<u32>(step, ANCHOR);
    const offset = TARGET_OFFSETS + (SPARE_LINKED ? anchor << 2 : 0);
    const spared = TARGETS + (load<u32>(offset) << 2);
    const sparedCount = SPARE_LINKED ? load<u32>(offset, 4) - load<u32>(offset) : 0;
    for (let negative: u32 = 0; negative < NEGATIVES; negative++) {
      const at = step + (negative << 2);
      let point = start + randomBelow(counter + streamOffset(negative), size);
      if (holds(spared, sparedCount, point)) point = anchor;
      if (negative < nearby) {
        const near = load<u32>(at, FIRST_NEGATIVE);
        const usable =
          u32(near - start < size) & u32(near != anchor) & u32(!holds(spared, sparedCount, near));
        point += usable * (near - point);
      }
      store<u32>(at, point, FIRST_NEGATIVE);
    }
  }
}

// WebAssembly has no prefetch, so these read a word of what comes next. Storing the result keeps the reads.

function prefetchRows(end: usize): void {
  for (let step = BATCH; step < end; step += stepBytes()) {
    const row = TARGETS + (load<u32>(TARGET_OFFSETS + (load<u32>(step, ANCHOR) << 2)) << 2);
    store<u32>(step, load<u32>(row) ^ load<u32>(row, 4 * (SHORT_ROW - 1)), PREFETCHED);
  }
}

function prefetchPoints(end: usize): void {
  for (let step = BATCH; step < end; step += stepBytes()) {
    let seen = load<u32>(POINTS + load<u32>(step, ANCHOR) * POINT_BYTES);
    for (let four = step + TARGET, last = four + LIST_BYTES; four < last; four += 16) {
      seen ^=
        load<u32>(POINTS + load<u32>(four) * POINT_BYTES) ^
        load<u32>(POINTS + load<u32>(four, 4) * POINT_BYTES);
      seen ^=
        load<u32>(POINTS + load<u32>(four, 8) * POINT_BYTES) ^
        load<u32>(POINTS + load<u32>(four, 12) * POINT_BYTES);
    }
    store<u32>(step, seen, PREFETCHED);
  }
}

/** Fills the batch up to `end`. What is drawn depends only on the seed and the number of the first step. */
export function drawBatch(end: usize, firstStep: u64, nearby: u32): void {
  const counter = (u64(SEED) << 32) + firstStep * GOLDEN;
  drawLinks(end, firstStep, counter);
  if (SPARE_LINKED) prefetchRows(end);
  drawNearby(end, nearby, counter + NEXT_PASS);
  drawFromPools(end, nearby, counter - NEXT_PASS);
  prefetchPoints(end);
}
