// Riemannian SGD in the Poincaré ball (Nickel & Kiela 2017), four candidates at a time.
//
// For an anchor u and a candidate v, let s = |u − v|², a = 1 − |u|², b = 1 − |v|² and t = 2s / (ab). Then
//   cosh d = 1 + t,   sinh d = √(t(t + 2)),   exp d = 1 + t + sinh d,
// so no step needs `exp` or `log`. At v, the unit vector that points away from u is
//   2 / (a sinh d) · ((v − u) + (s / b) v),
// and likewise at u.
import { gapOf, lineApart, lineNorm, mobiusFactor, pointAt, rimScale, safeGap } from "./lib/ball";
import {
  BATCH, BATCH_STEPS, COPIES, GRADIENT, LIST_BYTES, MIN_RIM_GAP, MOBILITY, MOVERS, POINT_BYTES, POINTS, SHARPNESS, TRIPLET_ODDS, WORK, NEGLIGIBLE_SLOPE
} from "./lib/job";
import { clamp, mulAdd, square, sumAll, sumEach } from "./lib/lanes";
import { ANCHOR, batchLot, drawBatch, stepBytes, TARGET } from "./lib/sampling";

/** The largest |w|: no point moves farther than about 1 in a step. */
const MAX_MOVE: f32 = 0.5;
/**
 * A point of less mobility than this rests in a matching share of the batches. Hubs need only a fraction of their
 * updates, and each one costs every other thread a cache miss.
 */
const RESTLESS_MOBILITY: f32 = 0.3;
/** Keeps coincident points from dividing by zero. */
const MIN_SINH: f32 = 1e-6;
/** Odds are held between this and its inverse, which keeps the softmax within single precision at any sharpness. */
const MAX_ODDS: f32 = 1e4;

// Where `WORK` keeps what is known of four candidates.
const APART: usize = 0; // s
const GAP: usize = 16; // b
const SINH: usize = 32;
const SLOPE: usize = 48; // exp d at first; then the slope of the loss in d, up to a factor
const POINT: usize = 64; // its number at first; then where to write it, which is `GRADIENT` if it rests
const AWAY: usize = 80; // v gains AWAY · (v − u) + OUT · v, and the anchor's w gains PULL · (v − u)
const OUT: usize = 96;
const PULL: usize = 112;
const WORK_BYTES: usize = 128;

/**
 * A step works from copies, the anchor's first, and overwrites the points. Each write is then a sound point, even
 * if another thread moved it meanwhile or the step drew it twice. Adding a stale move could throw it out of the ball.
 */
function copyPoints(step: usize): void {
  for (let listed = step + ANCHOR, end = step + stepBytes(), to = COPIES; listed < end; listed += 4) {
    let from = pointAt(load<u32>(listed));
    const last = to + POINT_BYTES;
    do {
      v128.store(to, v128.load(from));
      v128.store(to, v128.load(from, 16), 16);
      v128.store(to, v128.load(from, 32), 32);
      v128.store(to, v128.load(from, 48), 48);
      from += 64;
    } while ((to += 64) < last);
  }
}

function copyOf(candidate: u32): usize {
  return COPIES + (candidate + 1) * POINT_BYTES;
}

/** Finds the distance to every candidate. */
function measure(step: usize, u: usize, a: v128): void {
  for (let first: u32 = 0, work = WORK; first << 2 < LIST_BYTES; first += 4, work += WORK_BYTES) {
    const v0 = copyOf(first);
    const v1 = v0 + POINT_BYTES;
    const v2 = v1 + POINT_BYTES;
    const v3 = v2 + POINT_BYTES;
    let s = f32x4.splat(0);
    let gap = f32x4.splat(1);
    let at: usize = 0;
    do {
      const u0 = v128.load(u + at);
      const u1 = v128.load(u + at, 16);
      const u2 = v128.load(u + at, 32);
      const u3 = v128.load(u + at, 48);
      s = f32x4.add(s, sumEach(lineApart(v0 + at, u0, u1, u2, u3), lineApart(v1 + at, u0, u1, u2, u3), lineApart(v2 + at, u0, u1, u2, u3), lineApart(v3 + at, u0, u1, u2, u3)));
      gap = f32x4.sub(gap, sumEach(lineNorm(v0 + at), lineNorm(v1 + at), lineNorm(v2 + at), lineNorm(v3 + at)));
    } while ((at += 64) < POINT_BYTES);
    const t = f32x4.div(f32x4.add(s, s), f32x4.mul(a, safeGap(gap)));
    const sinh = f32x4.sqrt(f32x4.mul(t, f32x4.add(t, f32x4.splat(2))));
    v128.store(work, s, APART);
    v128.store(work, gap, GAP);
    v128.store(work, sinh, SINH);
    v128.store(work, f32x4.add(f32x4.add(t, f32x4.splat(1)), sinh), SLOPE);
    v128.store(work, v128.load(step + (first << 2), TARGET), POINT);
  }
}

/**
 * Finds the slope of the loss in each candidate's distance, up to a factor that it returns. The softmax loss is
 * (1/β) log Σ exp(β(d₀ − dⱼ)). The triplet loss is the mean of margin + d₀ − dⱼ over the negatives where that is positive.
 */
function weigh(step: usize): v128 {
  const one = f32x4.splat(1);
  const anchor = v128.load32_splat(step, ANCHOR);
  const target = v128.load32_splat(step, TARGET);
  const targetExp = v128.load32_splat(WORK, SLOPE);
  let sums = f32x4.splat(0);
  for (let work = WORK, end = WORK + (LIST_BYTES << 3); work < end; work += WORK_BYTES) {
    const odds = f32x4.pmax(f32x4.pmin(f32x4.div(targetExp, v128.load(work, SLOPE)), f32x4.splat(MAX_ODDS)), f32x4.splat(1 / MAX_ODDS));
    let weights = odds;
    if (TRIPLET_ODDS > 0) weights = v128.and(one, f32x4.gt(odds, f32x4.splat(TRIPLET_ODDS)));
    else for (let power: u32 = 1; power < SHARPNESS; power++) weights = f32x4.mul(weights, odds);
    const points = v128.load(work, POINT);
    weights = v128.andnot(weights, v128.or(i32x4.eq(points, anchor), i32x4.eq(points, target)));
    v128.store(work, f32x4.neg(weights), SLOPE);
    sums = f32x4.add(sums, weights);
  }
  const sum = sumAll(sums);
  v128.store(WORK, v128.shuffle<f32>(sum, v128.load(WORK, SLOPE), 0, 5, 6, 7), SLOPE);
  return f32x4.div(one, TRIPLET_ODDS > 0 ? f32x4.pmax(sum, one) : f32x4.add(sum, one));
}

function mobilityAt(listed: usize): usize {
  return MOBILITY + (load<u32>(listed) << 2);
}

function mobilities(four: usize): v128 {
  const low = v128.load32_lane(mobilityAt(four + 4), v128.load32_zero(mobilityAt(four)), 1);
  return v128.load32_lane(mobilityAt(four + 12), v128.load32_lane(mobilityAt(four + 8), low, 2), 3);
}

/** Works out how four candidates move, given the rate times each one's slope. Returns each one's `PULL`. */
function planMoves(work: usize, a: v128, pull: v128, mobility: v128, leastGap: v128): v128 {
  const one = f32x4.splat(1);
  const s = v128.load(work, APART);
  const gap = v128.load(work, GAP);
  const b = safeGap(gap);
  const sinh = f32x4.pmax(v128.load(work, SINH), f32x4.splat(MIN_SINH));
  const length = clamp(f32x4.mul(pull, mobility), f32x4.splat(2 * MAX_MOVE));
  const move = f32x4.mul(length, f32x4.splat(0.5));
  // w = m((v − u) + (s / b) v), and v·(v − u) = (a − b + s) / 2.
  const m = f32x4.div(f32x4.neg(length), f32x4.mul(a, sinh));
  const outward = f32x4.div(s, b);
  const along = mulAdd(f32x4.sub(f32x4.sub(a, b), s), f32x4.splat(0.5), outward);
  const factor = mobiusFactor(b, clamp(f32x4.mul(m, along), f32x4.abs(move)), square(move));
  const scale = rimScale(gap, factor, square(move), leastGap);
  v128.store(work, f32x4.mul(f32x4.mul(factor, m), scale), AWAY);
  v128.store(work, mulAdd(f32x4.mul(factor, mulAdd(m, outward, square(move))), scale, f32x4.sub(scale, one)), OUT);
  const onAnchor = f32x4.div(pull, f32x4.mul(b, sinh));
  v128.store(work, onAnchor, PULL);
  return onAnchor;
}

/** Appends a candidate to the list that ends at `end`, if `bit` is 1. Returns the new end. */
function listIf(bit: u32, end: usize, candidate: u32): usize {
  store<u32>(end, candidate);
  return end + (bit << 2);
}

/** Moves four coordinates of a candidate, and returns v − u as it was. */
function shift(to: usize, v: usize, u: v128, away: v128, out: v128): v128 {
  const old = v128.load(v);
  const apart = f32x4.sub(old, u);
  v128.store(to, f32x4.add(old, mulAdd(away, apart, f32x4.mul(out, old))));
  return apart;
}

/** Moves the candidates listed up to `end`, and leaves in `GRADIENT` the anchor's w: Σ PULL · (v − u) + radial · u. */
function moveCandidates(u: usize, end: usize, radial: v128): void {
  for (let at: usize = 0; at < POINT_BYTES; at += 64) {
    const u0 = v128.load(u + at);
    const u1 = v128.load(u + at, 16);
    const u2 = v128.load(u + at, 32);
    const u3 = v128.load(u + at, 48);
    let w0 = f32x4.mul(radial, u0);
    let w1 = f32x4.mul(radial, u1);
    let w2 = f32x4.mul(radial, u2);
    let w3 = f32x4.mul(radial, u3);
    for (let listed = MOVERS; listed < end; listed += 4) {
      const candidate = load<u32>(listed);
      const lane = WORK + (candidate >> 2) * WORK_BYTES + ((candidate & 3) << 2);
      const v = copyOf(candidate) + at;
      const to = load<u32>(lane, POINT) + at;
      const away = v128.load32_splat(lane, AWAY);
      const out = v128.load32_splat(lane, OUT);
      const pull = v128.load32_splat(lane, PULL);
      w0 = mulAdd(pull, shift(to, v, u0, away, out), w0);
      w1 = mulAdd(pull, shift(to + 16, v + 16, u1, away, out), w1);
      w2 = mulAdd(pull, shift(to + 32, v + 32, u2, away, out), w2);
      w3 = mulAdd(pull, shift(to + 48, v + 48, u3, away, out), w3);
    }
    v128.store(GRADIENT + at, w0);
    v128.store(GRADIENT + at, w1, 16);
    v128.store(GRADIENT + at, w2, 32);
    v128.store(GRADIENT + at, w3, 48);
  }
}

/** Moves the anchor by its mobility times the w in `GRADIENT`. */
function moveAnchor(to: usize, u: usize, gap: v128, mobility: v128, leastGap: v128): void {
  let norms = f32x4.splat(0);
  let dots = f32x4.splat(0);
  for (let at: usize = 0; at < POINT_BYTES; at += 16) {
    const w = v128.load(GRADIENT + at);
    norms = mulAdd(w, w, norms);
    dots = mulAdd(w, v128.load(u + at), dots);
  }
  const norm = sumAll(norms);
  const m = f32x4.pmin(mobility, f32x4.div(f32x4.splat(MAX_MOVE), f32x4.sqrt(norm)));
  const moveSquared = f32x4.mul(square(m), norm);
  const factor = mobiusFactor(safeGap(gap), f32x4.mul(m, sumAll(dots)), moveSquared);
  const scale = rimScale(gap, factor, moveSquared, leastGap);
  const along = f32x4.mul(f32x4.mul(factor, m), scale);
  const out = mulAdd(f32x4.mul(factor, moveSquared), scale, f32x4.sub(scale, f32x4.splat(1)));
  for (let at: usize = 0; at < POINT_BYTES; at += 16) {
    const old = v128.load(u + at);
    v128.store(to + at, f32x4.add(old, mulAdd(along, v128.load(GRADIENT + at), f32x4.mul(out, old))));
  }
}

function learn(step: usize, rate: v128, restBelow: v128, leastGap: v128): void {
  copyPoints(step);
  const u = COPIES;
  const gap = gapOf(u);
  const a = safeGap(gap);
  measure(step, u, a);
  const factor = weigh(step);
  let movers = MOVERS;
  let radial = f32x4.splat(0);
  for (let first: u32 = 0, work = WORK; first << 2 < LIST_BYTES; first += 4, work += WORK_BYTES) {
    const slopes = f32x4.mul(v128.load(work, SLOPE), factor);
    const matters = f32x4.gt(f32x4.abs(slopes), f32x4.splat(NEGLIGIBLE_SLOPE));
    const lanes = i32x4.bitmask(matters);
    if (lanes == 0) continue;
    const mobility = mobilities(work + POINT);
    
    const pulls = planMoves(work, a, f32x4.mul(v128.and(slopes, matters), rate), mobility, leastGap);
    const home = i32x4.add(i32x4.mul(v128.load(work, POINT), i32x4.splat(POINT_BYTES)), i32x4.splat(POINTS));
    v128.store(work, v128.bitselect(home, i32x4.splat(GRADIENT), f32x4.gt(mobility, restBelow)), POINT);
    radial = f32x4.sub(radial, f32x4.mul(pulls, v128.load(work, APART)));
    movers = listIf(lanes & 1, movers, first);
    movers = listIf((lanes >> 1) & 1, movers, first + 1);
    movers = listIf((lanes >> 2) & 1, movers, first + 2);
    movers = listIf(lanes >> 3, movers, first + 3);
  }
  if (movers == MOVERS) return;
  moveCandidates(u, movers, f32x4.div(sumAll(radial), a));
  const mobility = v128.load32_splat(mobilityAt(step + ANCHOR));
  if (v128.any_true(f32x4.gt(mobility, restBelow))) moveAnchor(pointAt(load<u32>(step, ANCHOR)), u, gap, mobility, leastGap);
}

/**
 * Takes `steps` steps from the step numbered `firstStep`. `nearby` of each step's negatives come from near its
 * link, and no point that moves is left with 1 − |x|² below `leastGap`.
 */
export function train(firstStep: f64, steps: u32, rate: f32, nearby: u32, leastGap: f32): void {
  const rates = f32x4.splat(rate);
  const gaps = f32x4.splat(max(leastGap, MIN_RIM_GAP));
  for (let done: u32 = 0; done < steps; done += BATCH_STEPS) {
    const end = BATCH + min(steps - done, BATCH_STEPS) * stepBytes();
    drawBatch(end, u64(firstStep) + done, nearby);
    const restBelow = f32x4.splat(RESTLESS_MOBILITY * batchLot(u64(firstStep) + done));
    for (let step = BATCH; step < end; step += stepBytes()) learn(step, rates, restBelow, gaps);
  }
}
