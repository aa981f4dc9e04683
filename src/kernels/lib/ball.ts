// The Poincaré ball in single precision. A point's gap is 1 − |x|². Points move along geodesics, by Möbius addition:
//   x ⊕ w = x + (1 − |x|²)(w + |w|²x) / (1 + 2x·w + |x|²|w|²),   a move of length about 2|w|.
import { MIN_RIM_GAP, POINT_BYTES, POINTS } from "./job";
import { mulAdd, square, sumAll } from "./lanes";

export function pointAt(point: u32): usize {
  return POINTS + point * POINT_BYTES;
}

/** Partial sums of |x|² over one cache line. */
export function lineNorm(x: usize): v128 {
  const low = f32x4.add(square(v128.load(x)), square(v128.load(x, 16)));
  return f32x4.add(low, f32x4.add(square(v128.load(x, 32)), square(v128.load(x, 48))));
}

/** Partial sums of |x − u|² over one cache line, of which `u0` to `u3` are u's part. */
export function lineApart(x: usize, u0: v128, u1: v128, u2: v128, u3: v128): v128 {
  const low = f32x4.add(square(f32x4.sub(v128.load(x), u0)), square(f32x4.sub(v128.load(x, 16), u1)));
  const high = f32x4.add(square(f32x4.sub(v128.load(x, 32), u2)), square(f32x4.sub(v128.load(x, 48), u3)));
  return f32x4.add(low, high);
}

export function gapOf(x: usize): v128 {
  let norm = lineNorm(x);
  for (let at: usize = 64; at < POINT_BYTES; at += 64) norm = f32x4.add(norm, lineNorm(x + at));
  return f32x4.sub(f32x4.splat(1), sumAll(norm));
}

/** A gap as the formulas use it. Two threads that write one point at once can leave it just past the rim. */
export function safeGap(gap: v128): v128 {
  return f32x4.pmax(gap, f32x4.splat(MIN_RIM_GAP / 2));
}

/** The factor (1 − |x|²) / (1 + 2x·w + |x|²|w|²) of x ⊕ w. */
export function mobiusFactor(gap: v128, dot: v128, moveSquared: v128): v128 {
  const one = f32x4.splat(1);
  return f32x4.div(gap, mulAdd(f32x4.sub(one, gap), moveSquared, f32x4.add(one, f32x4.add(dot, dot))));
}

/** The scale, at most 1, that leaves x ⊕ w a gap of `leastGap`. Its own gap is its Möbius factor times 1 − |w|². */
export function rimScale(gap: v128, factor: v128, moveSquared: v128, leastGap: v128): v128 {
  const one = f32x4.splat(1);
  const newGap = mulAdd(factor, f32x4.sub(one, moveSquared), f32x4.sub(gap, safeGap(gap)));
  return f32x4.sqrt(f32x4.div(f32x4.sub(one, leastGap), f32x4.sub(one, f32x4.pmin(newGap, leastGap))));
}
