// The moves of one step, in the notation of ../train.ts.
import { mobiusFactor, rimScale, safeGap } from "./ball";
import { GRADIENT, MOVERS, POINT_BYTES, WORK } from "./job";
import { clamp, mulAdd, square, sumAll } from "./lanes";
import { APART, AWAY, copyOf, GAP, OUT, POINT, PULL, SINH, WORK_BYTES } from "./work";

/** The largest |w|: no point moves farther than about 1 in a step. */
const MAX_MOVE: f32 = 0.5;
/** Keeps coincident points from dividing by zero. */
const MIN_SINH: f32 = 1e-6;

/** Works out how four candidates move, given the rate times each one's slope. Returns each one's `PULL`. */
export function planMoves(work: usize, a: v128, pull: v128, mobility: v128, leastGap: v128): v128 {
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
  v128.store(
    work,
    mulAdd(f32x4.mul(factor, mulAdd(m, outward, square(move))), scale, f32x4.sub(scale, one)),
    OUT,
  );
  const onAnchor = f32x4.div(pull, f32x4.mul(b, sinh));
  v128.store(work, onAnchor, PULL);
  return onAnchor;
}

/** Moves four coordinates of a candidate, and returns v − u as it was. */
function shift(to: usize, v: usize, u: v128, away: v128, out: v128): v128 {
  const old = v128.load(v);
  const apart = f32x4.sub(old, u);
  v128.store(to, f32x4.add(old, mulAdd(away, apart, f32x4.mul(out, old))));
  return apart;
}

/** Moves the candidates listed up to `end`, and leaves in `GRADIENT` the anchor's w: Σ PULL · (v − u) + radial · u. */
export function moveCandidates(u: usize, end: usize, radial: v128): void {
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
export function moveAnchor(to: usize, u: usize, gap: v128, mobility: v128, leastGap: v128): void {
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
