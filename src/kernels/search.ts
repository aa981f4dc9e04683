// Best-first search of a four-way k-d tree, for the points x with the least |q − x|² / (1 − |x|²). For a fixed
// query q that key rises with the Poincaré distance. src/math/ball-tree.ts builds the tree.
//
// The search only proposes points, in single precision. The caller measures each exactly and answers with a limit.
import { mulAdd, square } from "./lib/lanes";

declare const RANK: u32;
/** `RANK` coordinates, each repeated four times. */
declare const QUERY: usize;
/** For the four children of each node: their least 1 / (1 − |x|²), then their low and high bounds on each axis. */
declare const NODES: usize;
/** Node n has children 4n + 1 to 4n + 4. Those numbered from here on are leaves. */
declare const FIRST_LEAF: u32;
/** For each four points: their 1 / (1 − |x|²), then their coordinates on each axis. Padding has an infinite scale. */
declare const BLOCKS: usize;
declare const LEAF_BLOCKS: u32;
/** A binary heap with room for every node, from entry 1: the least key that it could hold, above its number. */
declare const HEAP: usize;
/** Proposes the point at a position. Returns the key beyond which points are no longer wanted. */
declare function propose(position: u32): f32;

function entryAt(at: u32): u64 {
  return load<u64>(HEAP + (at << 3));
}

/** Floats that are not negative sort as their bits do, so an entry is one integer. */
function push(size: u32, bound: f32, node: u32): void {
  const entry = (u64(reinterpret<u32>(bound)) << 32) | node;
  let at = size + 1;
  for (; at > 1 && entryAt(at >> 1) > entry; at >>= 1) store<u64>(HEAP + (at << 3), entryAt(at >> 1));
  store<u64>(HEAP + (at << 3), entry);
}

/** Removes the least entry of a heap that is left with `size`. */
function pop(size: u32): void {
  const entry = entryAt(size + 1);
  let at: u32 = 1;
  for (let child: u32 = 2; child <= size; at = child, child <<= 1) {
    child += u32(entryAt(child + 1) < entryAt(child));
    if (entryAt(child) >= entry) break;
    store<u64>(HEAP + (at << 3), entryAt(child));
  }
  store<u64>(HEAP + (at << 3), entry);
}

/** The least key that each child of a node could hold. */
function childBounds(node: u32): v128 {
  const start = NODES + node * (16 + (RANK << 5));
  let apart = f32x4.splat(0);
  for (let axis: u32 = 0; axis < RANK; axis++) {
    const q = v128.load(QUERY + (axis << 4));
    const box = start + (axis << 5);
    const nearest = f32x4.pmin(f32x4.pmax(q, v128.load(box, 16)), v128.load(box, 32));
    apart = f32x4.add(apart, square(f32x4.sub(q, nearest)));
  }
  return f32x4.mul(apart, v128.load(start));
}

function blockKeys(block: u32): v128 {
  const start = BLOCKS + block * (16 + (RANK << 4));
  let apart = f32x4.splat(0);
  for (let at: u32 = 0; at < RANK << 4; at += 16) {
    const away = f32x4.sub(v128.load(QUERY + at), v128.load(start + at, 16));
    apart = mulAdd(away, away, apart);
  }
  return f32x4.mul(apart, v128.load(start));
}

function within(keys: v128, limit: f32): u32 {
  return i32x4.bitmask(f32x4.le(keys, f32x4.splat(limit)));
}

function scanLeaf(leaf: u32, limit: f32): f32 {
  for (let block = leaf * LEAF_BLOCKS, end = block + LEAF_BLOCKS; block < end; block++) {
    for (let lanes = within(blockKeys(block), limit); lanes != 0; lanes &= lanes - 1) {
      limit = propose((block << 2) + ctz(lanes));
    }
  }
  return limit;
}

/** Proposes every point whose key is at most the limit, which must be finite, the likeliest first. */
export function search(limit: f32): void {
  push(0, 0, 0);
  for (let size: u32 = 1; size > 0 && reinterpret<f32>(u32(entryAt(1) >> 32)) <= limit;) {
    const node = u32(entryAt(1));
    pop(--size);
    if (node >= FIRST_LEAF) {
      limit = scanLeaf(node - FIRST_LEAF, limit);
      continue;
    }
    const bounds = childBounds(node);
    const lanes = within(bounds, limit);
    if (lanes & 1) push(size++, f32x4.extract_lane(bounds, 0), 4 * node + 1);
    if (lanes & 2) push(size++, f32x4.extract_lane(bounds, 1), 4 * node + 2);
    if (lanes & 4) push(size++, f32x4.extract_lane(bounds, 2), 4 * node + 3);
    if (lanes & 8) push(size++, f32x4.extract_lane(bounds, 3), 4 * node + 4);
  }
}
