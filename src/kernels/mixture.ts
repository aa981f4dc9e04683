// The mixture loss, and the closeness votes that it trains. Both work on a table of voters by candidates.
//
// A point is held on the hyperboloid: `RANK` coordinates θ, then its height √(1 + |θ|²), then zeros. The cosh of the
// distance between two points is the product of their heights less the dot product of their θ, so all the distances of
// a step are one matrix product, and so are its gradients.
import { mulAdd, sumAll } from "./lib/lanes";

declare const RANK: u32;
/** A whole number of cache lines. */
declare const POINT_BYTES: usize;
/** The β of exp(−β × distance): at least 1, and a multiple of a half. */
declare const SHARPNESS: f32;
/** A step's points: its voters, and then its candidates. Their count is padded to whole sixteens. */
declare const POINTS: usize;
/** The candidates again, a row for each axis, with θ negated. */
declare const COLUMNS: usize;
/** A row per voter: exp(−β × distance) to each candidate. */
declare const VOTES: usize;
/** A row per voter: β / sinh(distance) at first, and then the slope of the loss in the cosh of the distance. */
declare const SLOPES: usize;

// The rest is for training alone.

/** Each point's own θ, to which that of its base is added. */
declare const PARAMETERS: usize;
/** For each point, four words: its base, its weight decay, its mobility and its sum of squared gradients. */
declare const STATES: usize;
/** The number of each of `POINTS`. */
declare const LIST: usize;
declare const GRADIENTS: usize;
/** Room for a float per target. */
declare const SUMS: usize;
/** The point that is always at the origin. It is the base of those that have none. */
declare const ORIGIN: u32;
declare const NEGATIVES: u32;

const DECAY: usize = 4;
const MOBILITY: usize = 8;
const SQUARES: usize = 12;
/** Keeps coincident points from dividing by zero. */
const MIN_COSH: f32 = 1.0001;
const TINY: f32 = 1e-30;

/** out = A B, where entry (r, k) of A is at `a + r × down + k × across`. Row k of B is at `b + k × bDown`. */
function multiply(
  out: usize,
  a: usize,
  down: usize,
  across: usize,
  b: usize,
  bDown: usize,
  rows: u32,
  inner: u32,
  rowBytes: usize,
): void {
  for (let row: u32 = 0; row < rows; row++, a += down) {
    for (let line: usize = 0; line < rowBytes; line += 64, out += 64) {
      let sum0 = f32x4.splat(0);
      let sum1 = sum0;
      let sum2 = sum0;
      let sum3 = sum0;
      for (
        let from = a, end = a + inner * across, other = b + line;
        from < end;
        from += across, other += bDown
      ) {
        const factor = v128.load32_splat(from);
        sum0 = mulAdd(factor, v128.load(other), sum0);
        sum1 = mulAdd(factor, v128.load(other, 16), sum1);
        sum2 = mulAdd(factor, v128.load(other, 32), sum2);
        sum3 = mulAdd(factor, v128.load(other, 48), sum3);
      }
      v128.store(out, sum0);
      v128.store(out, sum1, 16);
      v128.store(out, sum2, 32);
      v128.store(out, sum3, 48);
    }
  }
}

/** Lays `count` of `POINTS`, from the `first` on, out as columns at `to`, in a table of `width` columns. */
export function toColumns(to: usize, width: u32, first: u32, count: u32): void {
  for (
    let from = POINTS + first * POINT_BYTES, end = to + (count << 2);
    to < end;
    to += 4, from += POINT_BYTES
  ) {
    for (let axis: u32 = 0; axis < RANK; axis++)
      store<f32>(to + ((axis * width) << 2), -load<f32>(from + (axis << 2)));
    store<f32>(to + ((RANK * width) << 2), load<f32>(from + (RANK << 2)));
  }
}

/** Fills `VOTES` and `SLOPES` for the first of `POINTS` and the first `count` of the `width` columns. */
function measure(voterCount: u32, width: u32, count: u32): void {
  const one = f32x4.splat(1);
  multiply(VOTES, POINTS, POINT_BYTES, 4, COLUMNS, width << 2, voterCount, RANK + 1, count << 2);
  for (let at: usize = 0; at < (voterCount * count) << 2; at += 16) {
    const cosh = f32x4.pmax(v128.load(VOTES + at), f32x4.splat(MIN_COSH));
    const sinh = f32x4.sqrt(f32x4.sub(f32x4.mul(cosh, cosh), one));
    const nearness = f32x4.div(one, f32x4.add(cosh, sinh));
    let vote = nearness;
    for (let power: u32 = 1; power < u32(SHARPNESS); power++) vote = f32x4.mul(vote, nearness);
    if (floor(SHARPNESS) != SHARPNESS) vote = f32x4.mul(vote, f32x4.sqrt(nearness));
    v128.store(VOTES + at, vote);
    v128.store(SLOPES + at, f32x4.div(f32x4.splat(SHARPNESS), sinh));
  }
}

/**
 * Spreads one vote of the given `weight`, from the point at `POINTS`, over the first `count` columns, in proportion to
 * exp(−β × distance) × their `fame`. Adds the parts to `sums`, and returns the sum that it divided by.
 */
export function spreadVote(width: u32, count: u32, fame: usize, weight: f32, sums: usize): f32 {
  measure(1, width, count);
  let total = f32x4.splat(TINY);
  for (let at: usize = 0; at < count << 2; at += 16) {
    const vote = f32x4.mul(v128.load(VOTES + at), v128.load(fame + at));
    v128.store(VOTES + at, vote);
    total = f32x4.add(total, vote);
  }
  total = sumAll(total);
  const scale = f32x4.div(f32x4.splat(weight), total);
  for (let at: usize = 0; at < count << 2; at += 16)
    v128.store(sums + at, mulAdd(scale, v128.load(VOTES + at), v128.load(sums + at)));
  return f32x4.extract_lane(total, 0);
}

function gather(count: u32): void {
  for (let listed: u32 = 0, to = POINTS; listed < count; listed++, to += POINT_BYTES) {
    const point = load<u32>(LIST + (listed << 2));
    const own = PARAMETERS + point * POINT_BYTES;
    const base = PARAMETERS + load<u32>(STATES + (point << 4)) * POINT_BYTES;
    let squares = f32x4.splat(0);
    for (let at: usize = 0; at < POINT_BYTES; at += 16) {
      const theta = f32x4.add(v128.load(own + at), v128.load(base + at));
      v128.store(to + at, theta);
      squares = mulAdd(theta, theta, squares);
    }
    store<f32>(to + (RANK << 2), sqrt<f32>(1 + f32x4.extract_lane(sumAll(squares), 0)));
  }
}

/** Strikes out the votes that do not count: for the voter itself, for padding and, in `pairs`, for others' targets. */
function strikeOut(voters: u32, count: u32, pairs: bool): void {
  const candidates = LIST + (voters << 2);
  for (let voter: u32 = 0, row = VOTES; voter < voters; voter++, row += count << 2) {
    const itself = v128.load32_splat(LIST + (voter << 2));
    for (let at: usize = 0; at < count << 2; at += 16) {
      const points = v128.load(candidates + at);
      const struck = v128.or(i32x4.eq(points, itself), i32x4.eq(points, i32x4.splat(ORIGIN)));
      v128.store(row + at, v128.andnot(v128.load(row + at), struck));
    }
    for (let other: u32 = 0; pairs && other < voters; other++)
      if (other != voter) store<f32>(row + ((NEGATIVES + other) << 2), 0);
  }
}

/** The sum of a voter's votes for the negatives, in every lane. */
function rivalry(row: usize): v128 {
  let sum = f32x4.splat(TINY);
  for (let at: usize = 0; at < NEGATIVES << 2; at += 16) sum = f32x4.add(sum, v128.load(row + at));
  return sumAll(sum);
}

/**
 * Voter i gives target j the probability p = vote / (vote + rivalry), and the loss is Σ −log Σᵢ p over the targets.
 * Each voter's slope is scaled by its share of that inner sum, so a target answers only to the voters near it.
 */
function weigh(voters: u32, count: u32): void {
  const first = NEGATIVES << 2;
  const rowBytes = count << 2;
  memory.fill(SUMS, 0, rowBytes - first);
  for (let row = VOTES; row < VOTES + voters * rowBytes; row += rowBytes) {
    const rivals = rivalry(row);
    for (let at = first; at < rowBytes; at += 16) {
      const vote = v128.load(row + at);
      const probability = f32x4.div(vote, f32x4.add(vote, rivals));
      v128.store(row + at, probability);
      v128.store(SUMS + at - first, f32x4.add(v128.load(SUMS + at - first), probability));
    }
  }
  for (let row: usize = 0; row < voters * rowBytes; row += rowBytes) {
    let pulls = f32x4.splat(0);
    for (let at = first; at < rowBytes; at += 16) {
      const probability = v128.load(VOTES + row + at);
      const share = f32x4.div(probability, f32x4.add(v128.load(SUMS + at - first), f32x4.splat(TINY)));
      const pull = f32x4.mul(share, f32x4.sub(f32x4.splat(1), probability));
      v128.store(SLOPES + row + at, f32x4.mul(pull, v128.load(SLOPES + row + at)));
      pulls = f32x4.add(pulls, pull);
    }
    const push = f32x4.neg(f32x4.div(sumAll(pulls), rivalry(VOTES + row)));
    for (let at = row; at < row + first; at += 16)
      v128.store(SLOPES + at, f32x4.mul(f32x4.mul(push, v128.load(VOTES + at)), v128.load(SLOPES + at)));
  }
}

/** One step of AdaGrad, with a single sum of squares for all the axes of a point. */
function descend(point: u32, gradient: usize, rate: f32, decays: bool): void {
  const state = STATES + (point << 4);
  const mobility = load<f32>(state, MOBILITY);
  if (mobility == 0) return;
  const theta = PARAMETERS + point * POINT_BYTES;
  const decay = f32x4.splat(decays ? load<f32>(state, DECAY) : 0);
  let squares = f32x4.splat(0);
  for (let at: usize = 0; at < POINT_BYTES; at += 16) {
    const slope = mulAdd(decay, v128.load(theta + at), v128.load(gradient + at));
    squares = mulAdd(slope, slope, squares);
  }
  const total = load<f32>(state, SQUARES) + f32x4.extract_lane(sumAll(squares), 0);
  store<f32>(state, total, SQUARES);
  const step = f32x4.splat((-rate * mobility) / sqrt<f32>(total));
  for (let at: usize = 0; at < POINT_BYTES; at += 16) {
    const old = v128.load(theta + at);
    v128.store(theta + at, mulAdd(step, mulAdd(decay, old, v128.load(gradient + at)), old));
  }
}

/**
 * Trains on `LIST`: `voters` voters, the negatives, as many targets as voters, and `ORIGIN` up to `count` candidates.
 * With `pairs`, each voter is to predict only the target in its own place.
 */
export function learn(voters: u32, count: u32, pairs: bool, rate: f32): void {
  const candidates = POINTS + voters * POINT_BYTES;
  const used = NEGATIVES + voters;
  gather(voters + count);
  toColumns(COLUMNS, count, voters, count);
  measure(voters, count, count);
  strikeOut(voters, count, pairs);
  weigh(voters, count);
  multiply(GRADIENTS, SLOPES, count << 2, 4, candidates, POINT_BYTES, voters, used, POINT_BYTES);
  multiply(
    GRADIENTS + voters * POINT_BYTES,
    SLOPES,
    4,
    count << 2,
    POINTS,
    POINT_BYTES,
    used,
    voters,
    POINT_BYTES,
  );
  for (let listed: u32 = 0; listed < voters + used; listed++) {
    // With G = Σ slope × the other point, the gradient is θ × (G's height / its own height) − G.
    const gradient = GRADIENTS + listed * POINT_BYTES;
    const from = POINTS + listed * POINT_BYTES;
    const ratio = f32x4.splat(load<f32>(gradient + (RANK << 2)) / load<f32>(from + (RANK << 2)));
    for (let at: usize = 0; at < POINT_BYTES; at += 16)
      v128.store(gradient + at, f32x4.sub(f32x4.mul(ratio, v128.load(from + at)), v128.load(gradient + at)));
    store<f32>(gradient + (RANK << 2), 0);
    const point = load<u32>(LIST + (listed << 2));
    const isTarget = listed >= used;
    descend(point, gradient, rate, isTarget || listed < voters);
    descend(load<u32>(STATES + (point << 4)), gradient, rate, isTarget || listed < voters);
  }
}
