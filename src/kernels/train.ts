// Riemannian SGD in the Poincaré ball (Nickel & Kiela 2017), four candidates at a time.
//
// For an anchor u and a candidate v, let s = |u − v|², a = 1 − |u|², b = 1 − |v|² and t = 2s / (ab). Then
//   cosh d = 1 + t,   sinh d = √(t(t + 2)),   exp d = 1 + t + sinh d,
// so no step needs `exp` or `log`. At v, the unit vector that points away from u is
//   2 / (a sinh d) · ((v − u) + (s / b) v),
// and likewise at u. Points move along geodesics, by Möbius addition:
//   x ⊕ w = x + (1 − |x|²)(w + |w|²x) / (1 + 2x·w + |x|²|w|²),   a move of length about 2|w|.
import {
  BATCH,
  BATCH_STEPS,
  CHOSEN,
  GRADIENT,
  MEASURES,
  MIN_RIM_GAP,
  MOBILITY,
  NEGATIVES,
  POINT_BYTES,
  POINTS,
  REACH,
  SHARPNESS,
  SPARE_LINKED,
  STEP_BYTES,
  TRIPLET,
  WEIGHTS,
  RIVALS,
  MODE,
} from "./lib/job";
import { mulAdd, square, sumAll, sumEach } from "./lib/lanes";
import { ANCHOR, drawBatch, isLinked, TARGET } from "./lib/sampling";

/** The largest |w|: no point moves farther than about 1 in a step. */
const MAX_MOVE: f32 = 0.5;
/** Keeps coincident points from dividing by zero. */
const MIN_SINH: f32 = 1e-6;
/** Keeps the softmax within single precision at any sharpness. */
const MAX_ODDS: f32 = 1e4;

// Where `MEASURES` keeps s, b and t for four candidates.
const APART: usize = 0;
const GAP: usize = 16;
const STRETCH: usize = 32;

function pointAt(point: u32): usize {
  return POINTS + point * POINT_BYTES;
}

function measuresAt(candidate: u32): usize {
  return MEASURES + (candidate >> 2) * 48 + ((candidate & 3) << 2);
}

/** 1 − |x|² as the formulas use it. Two threads that write one point at once can leave it just past the rim. */
function safeGap(gap: v128): v128 {
  return f32x4.pmax(gap, f32x4.splat(MIN_RIM_GAP / 2));
}

function sinhOf(t: v128): v128 {
  return f32x4.sqrt(f32x4.mul(t, f32x4.add(t, f32x4.splat(2))));
}

function expOf(t: v128): v128 {
  return f32x4.add(f32x4.add(t, f32x4.splat(1)), sinhOf(t));
}

/** Partial sums of |x|² over one cache line. */
function lineNorm(x: usize): v128 {
  const low = f32x4.add(square(v128.load(x)), square(v128.load(x, 16)));
  return f32x4.add(low, f32x4.add(square(v128.load(x, 32)), square(v128.load(x, 48))));
}

/** Partial sums of |x − u|² over one cache line, of which `u0` to `u3` are u's part. */
function lineApart(x: usize, u0: v128, u1: v128, u2: v128, u3: v128): v128 {
  const low = f32x4.add(square(f32x4.sub(v128.load(x), u0)), square(f32x4.sub(v128.load(x, 16), u1)));
  const high = f32x4.add(square(f32x4.sub(v128.load(x, 32), u2)), square(f32x4.sub(v128.load(x, 48), u3)));
  return f32x4.add(low, high);
}

function gapOf(x: usize): v128 {
  let norm = f32x4.splat(0);
  for (let at: usize = 0; at < POINT_BYTES; at += 64) norm = f32x4.add(norm, lineNorm(x + at));
  return f32x4.sub(f32x4.splat(1), sumAll(norm));
}

/** Fills `MEASURES` for every candidate of a step. */
function measure(step: usize, u: usize, a: v128): void {
  let out = MEASURES;
  for (let four = step + TARGET, last = four + (NEGATIVES << 2); four <= last; four += 16, out += 48) {
    const v0 = pointAt(load<u32>(four));
    const v1 = pointAt(load<u32>(four, 4));
    const v2 = pointAt(load<u32>(four, 8));
    const v3 = pointAt(load<u32>(four, 12));
    let s = f32x4.splat(0);
    let b = f32x4.splat(1);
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
      b = f32x4.sub(b, sumEach(lineNorm(v0 + at), lineNorm(v1 + at), lineNorm(v2 + at), lineNorm(v3 + at)));
    } while ((at += 64) < POINT_BYTES);
    v128.store(out, s, APART);
    v128.store(out, b, GAP);
    v128.store(out, f32x4.div(f32x4.add(s, s), f32x4.mul(a, safeGap(b))), STRETCH);
  }
}

/** Lists in `CHOSEN` the target and the true negatives that are near enough to matter. Returns how many. */
function choose(step: usize, targetExp: f32): u32 {
  const farthest = targetExp * REACH;
  const limit = (farthest + 1 / farthest) / 2 - 1;
  let near: u32 = 1;
  for (let candidate: u32 = 1; candidate <= NEGATIVES; candidate++) {
    store<u32>(CHOSEN + (near << 2), candidate);
    near += u32(load<f32>(measuresAt(candidate), STRETCH) < limit);
  }
  const anchor = load<u32>(step, ANCHOR);
  const target = load<u32>(step, TARGET);
  let count: u32 = 1;
  for (let at: u32 = 1; at < near; at++) {
    const candidate = load<u32>(CHOSEN + (at << 2));
    const point = load<u32>(step + (candidate << 2), TARGET);
    store<u32>(CHOSEN + (count << 2), candidate);
    count += u32(point != anchor) & u32(SPARE_LINKED ? !isLinked(anchor, point) : point != target);
  }
  return count;
}

/** One of the measures, for the four chosen candidates that are listed at `four`. */
function gather(four: usize, part: usize): v128 {
  let lanes = v128.load32_splat(measuresAt(load<u32>(four)) + part);
  lanes = v128.load32_lane(measuresAt(load<u32>(four, 4)) + part, lanes, 1);
  lanes = v128.load32_lane(measuresAt(load<u32>(four, 8)) + part, lanes, 2);
  return v128.load32_lane(measuresAt(load<u32>(four, 12)) + part, lanes, 3);
}

/**
 * Fills `WEIGHTS` with the slope of the loss in each chosen candidate's distance, up to a factor that it returns.
 * Softmax: (1/β) log Σ exp(β(d₀ − dⱼ)). Triplet: the mean of margin + d₀ − dⱼ over the negatives where that is positive.
 */
function weigh(count: u32, targetExp: v128): f32 {
  let sums = f32x4.splat(0);
  let lanes = i32x4(0, 1, 2, 3);
  for (let at: usize = 0; at < count << 2; at += 16, lanes = i32x4.add(lanes, i32x4.splat(4))) {
    let weights = f32x4.splat(-1);
    if (!TRIPLET) {
      const odds = f32x4.pmin(
        f32x4.div(targetExp, expOf(gather(CHOSEN + at, STRETCH))),
        f32x4.splat(MAX_ODDS),
      );
      for (let power: u32 = 0; power < SHARPNESS; power++) weights = f32x4.mul(weights, odds);
    }
    const isNegative = v128.and(i32x4.gt_s(lanes, i32x4.splat(0)), i32x4.lt_s(lanes, i32x4.splat(count)));
    weights = v128.and(weights, isNegative);
    v128.store(WEIGHTS + at, weights);
    sums = f32x4.sub(sums, weights);
  }
  const sum = f32x4.extract_lane(sumAll(sums), 0);
  v128.store(WEIGHTS, f32x4.replace_lane(v128.load(WEIGHTS), 0, sum));
  return 1 / (TRIPLET ? sum : 1 + sum);
}

/** The factor (1 − |x|²) / (1 + 2x·w + |x|²|w|²) of x ⊕ w. */
function mobiusFactor(gap: v128, dot: v128, moveSquared: v128): v128 {
  const one = f32x4.splat(1);
  return f32x4.div(gap, mulAdd(f32x4.sub(one, gap), moveSquared, f32x4.add(one, f32x4.add(dot, dot))));
}

/** The scale, at most 1, that keeps x ⊕ w off the rim. 1 − |x ⊕ w|² is its Möbius factor times 1 − |w|². */
function rimScale(gap: v128, factor: v128, moveSquared: v128): v128 {
  const one = f32x4.splat(1);
  const newGap = mulAdd(factor, f32x4.sub(one, moveSquared), f32x4.sub(gap, safeGap(gap)));
  const excess = f32x4.pmax(f32x4.sub(f32x4.splat(MIN_RIM_GAP), newGap), f32x4.splat(0));
  return f32x4.div(one, mulAdd(excess, f32x4.splat(0.5), one));
}

function clamp(x: v128, limit: v128): v128 {
  return f32x4.pmax(f32x4.pmin(x, limit), f32x4.neg(limit));
}

/** For four coordinates: v += p(v − u) + qv, and the gradient gains e(v − u). */
function shiftQuarter(v: usize, u: usize, gradient: usize, p: v128, q: v128, e: v128): void {
  const old = v128.load(v);
  const away = f32x4.sub(old, v128.load(u));
  v128.store(gradient, mulAdd(e, away, v128.load(gradient)));
  v128.store(v, f32x4.add(old, mulAdd(p, away, f32x4.mul(q, old))));
}

function nextLane(lanes: v128): v128 {
  return v128.shuffle<f32>(lanes, lanes, 1, 2, 3, 0);
}

function firstLane(lanes: v128): v128 {
  return v128.shuffle<f32>(lanes, lanes, 0, 0, 0, 0);
}

function mobilityOf(step: usize, listed: usize): f32 {
  return load<f32>(MOBILITY + (load<u32>(step + (load<u32>(listed) << 2), TARGET) << 2));
}

/**
 * Draws the target towards the anchor and pushes the negatives away. The anchor's own w is then `GRADIENT` plus
 * u times the result, before its mobility.
 */
function moveCandidates(step: usize, u: usize, a: v128, count: u32, rate: f32): v128 {
  let radial = f32x4.splat(0);
  for (let four = CHOSEN, end = CHOSEN + (count << 2); four < end; four += 16) {
    const s = gather(four, APART);
    const gap = gather(four, GAP);
    const b = safeGap(gap);
    const twoOverSinh = f32x4.div(
      f32x4.splat(2),
      f32x4.pmax(sinhOf(gather(four, STRETCH)), f32x4.splat(MIN_SINH)),
    );
    const pull = f32x4.mul(v128.load(WEIGHTS + (four - CHOSEN)), f32x4.splat(rate / 2));
    let e = f32x4.div(f32x4.mul(pull, twoOverSinh), b);
    radial = f32x4.sub(radial, f32x4.mul(e, s));

    // w = m((v − u) + (s / b) v), and v·(v − u) = (a − b + s) / 2.
    const mobility = f32x4(
      mobilityOf(step, four),
      mobilityOf(step, four + 4),
      mobilityOf(step, four + 8),
      mobilityOf(step, four + 12),
    );
    const move = clamp(f32x4.mul(pull, mobility), f32x4.splat(MAX_MOVE));
    const m = f32x4.div(f32x4.mul(f32x4.neg(move), twoOverSinh), a);
    const outward = f32x4.div(s, b);
    const along = mulAdd(f32x4.sub(f32x4.sub(a, b), s), f32x4.splat(0.5), outward);
    const factor = mobiusFactor(b, clamp(f32x4.mul(m, along), f32x4.abs(move)), square(move));
    const scale = rimScale(gap, factor, square(move));
    let p = f32x4.mul(f32x4.mul(factor, m), scale);
    let q = mulAdd(
      f32x4.mul(factor, mulAdd(m, outward, square(move))),
      scale,
      f32x4.sub(scale, f32x4.splat(1)),
    );

    for (let listed = four, last = min(four + 16, end); listed < last; listed += 4) {
      const v = pointAt(load<u32>(step + (load<u32>(listed) << 2), TARGET));
      const p0 = firstLane(p),
        q0 = firstLane(q),
        e0 = firstLane(e);
      let at: usize = 0;
      do {
        shiftQuarter(v + at, u + at, GRADIENT + at, p0, q0, e0);
        shiftQuarter(v + at + 16, u + at + 16, GRADIENT + at + 16, p0, q0, e0);
        shiftQuarter(v + at + 32, u + at + 32, GRADIENT + at + 32, p0, q0, e0);
        shiftQuarter(v + at + 48, u + at + 48, GRADIENT + at + 48, p0, q0, e0);
      } while ((at += 64) < POINT_BYTES);
      p = nextLane(p);
      q = nextLane(q);
      e = nextLane(e);
    }
  }
  return f32x4.div(sumAll(radial), a);
}

/** Moves the anchor by w = mobility · (`GRADIENT` + radial · u), and clears `GRADIENT`. */
function moveAnchor(u: usize, gap: v128, radial: v128, mobility: v128): void {
  let norms = f32x4.splat(0);
  let dots = f32x4.splat(0);
  for (let at: usize = 0; at < POINT_BYTES; at += 16) {
    const w = mulAdd(radial, v128.load(u + at), v128.load(GRADIENT + at));
    norms = mulAdd(w, w, norms);
    dots = mulAdd(w, v128.load(u + at), dots);
  }
  const norm = sumAll(norms);
  const m = f32x4.pmin(mobility, f32x4.div(f32x4.splat(MAX_MOVE), f32x4.sqrt(norm)));
  const moveSquared = f32x4.mul(square(m), norm);
  const factor = mobiusFactor(safeGap(gap), f32x4.mul(m, sumAll(dots)), moveSquared);
  const scale = rimScale(gap, factor, moveSquared);
  const p = f32x4.mul(f32x4.mul(factor, m), scale);
  const q = mulAdd(
    f32x4.mul(factor, mulAdd(m, radial, moveSquared)),
    scale,
    f32x4.sub(scale, f32x4.splat(1)),
  );
  for (let at: usize = 0; at < POINT_BYTES; at += 16) {
    const old = v128.load(u + at);
    v128.store(u + at, f32x4.add(old, mulAdd(p, v128.load(GRADIENT + at), f32x4.mul(q, old))));
    v128.store(GRADIENT + at, f32x4.splat(0));
  }
}

function learn(step: usize, rate: f32): void {
  const anchor = load<u32>(step, ANCHOR);
  const u = pointAt(anchor);
  const gap = gapOf(u);
  const a = safeGap(gap);
  measure(step, u, a);
  const targetExp = expOf(v128.load32_splat(MEASURES, STRETCH));
  const count = choose(step, f32x4.extract_lane(targetExp, 0));
  if (count == 1) return;
  if (RIVALS != 0) {
    for (let at: u32 = 1; at < count; at++) {
      const c = load<u32>(CHOSEN + (at << 2));
      if (load<f32>(measuresAt(c), STRETCH) < load<f32>(MEASURES, STRETCH)) {
        const point = load<u32>(step + (c << 2), TARGET);
        store<u32>(RIVALS + (anchor << 6) + (((point * 0x9e3779b1) >> 28) << 2), point);
      }
    }
  }
  const radial = moveCandidates(step, u, a, count, rate * weigh(count, targetExp));
  moveAnchor(u, gap, radial, v128.load32_splat(MOBILITY + (anchor << 2)));
}

/** Takes `steps` steps from the step numbered `firstStep`, with `nearby` of each step's negatives found by walks. */
export function train(firstStep: f64, steps: u32, rate: f32, nearby: u32): void {
  for (let done: u32 = 0; done < steps; done += BATCH_STEPS) {
    const end = BATCH + min(steps - done, BATCH_STEPS) * STEP_BYTES;
    drawBatch(end, u64(firstStep) + done, nearby);
    for (let step = BATCH; step < end; step += STEP_BYTES) learn(step, rate);
  }
}
