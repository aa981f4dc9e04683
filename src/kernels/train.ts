// Riemannian SGD in the Poincaré ball (Nickel & Kiela 2017), four candidates at a time.
//
// For an anchor u and a candidate v, let s = |u − v|², a = 1 − |u|², b = 1 − |v|² and t = 2s / (ab). Then
//   cosh d = 1 + t,   sinh d = √(t(t + 2)),   exp d = 1 + t + sinh d,
// so no step needs `exp` or `log`. At v, the unit vector that points away from u is
//   2 / (a sinh d) · ((v − u) + (s / b) v),
// and likewise at u.
import { gapOf, lineApart, lineNorm, pointAt, safeGap } from "./lib/ball";
import {
  BATCH,
  BATCH_STEPS,
  COPIES,
  GRADIENT,
  LIST_BYTES,
  MIN_RIM_GAP,
  MOBILITY,
  MOVERS,
  NEGLIGIBLE_SLOPE,
  POINT_BYTES,
  POINTS,
  SHARPNESS,
  TRIPLET_ODDS,
  WORK,
} from "./lib/job";
import { sumAll, sumEach } from "./lib/lanes";
import { moveAnchor, moveCandidates, planMoves } from "./lib/moves";
import { ANCHOR, batchLot, drawBatch, stepBytes, TARGET } from "./lib/sampling";
import { APART, copyOf, copyPoints, GAP, POINT, SINH, SLOPE, WORK_BYTES } from "./lib/work";

/**
 * A point of less mobility than this rests in a matching share of the batches. Hubs need only a fraction of their
 * updates, and each one costs every other thread a cache miss.
 */
const RESTLESS_MOBILITY: f32 = 0.3;
/** Odds are held between this and its inverse, which keeps the softmax within single precision at any sharpness. */
const MAX_ODDS: f32 = 1e4;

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
      s = f32x4.add(
        s,
        sumEach(
          lineApart(v0 + at, u0, u1, u2, u3),
          lineApart(v1 + at, u0, u1, u2, u3),
          lineApart(v2 + at, u0, u1, u2, u3),
          lineApart(v3 + at, u0, u1, u2, u3),
        ),
      );
      gap = f32x4.sub(
        gap,
        sumEach(lineNorm(v0 + at), lineNorm(v1 + at), lineNorm(v2 + at), lineNorm(v3 + at)),
      );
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
    const odds = f32x4.pmax(
      f32x4.pmin(f32x4.div(targetExp, v128.load(work, SLOPE)), f32x4.splat(MAX_ODDS)),
      f32x4.splat(1 / MAX_ODDS),
    );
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

/** Appends a candidate to the list that ends at `end`, if `bit` is 1. Returns the new end. */
function listIf(bit: u32, end: usize, candidate: u32): usize {
  store<u32>(end, candidate);
  return end + (bit << 2);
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
  if (v128.any_true(f32x4.gt(mobility, restBelow)))
    moveAnchor(pointAt(load<u32>(step, ANCHOR)), u, gap, mobility, leastGap);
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
