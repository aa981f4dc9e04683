// Alternating least squares for implicit feedback (Hu, Koren & Volinsky 2008), each row solved by a few steps of
// conjugate gradients (Takács, Pilászy & Tikk 2011). Vectors are `width` floats, a multiple of 8, padded with zeros.

import { sumAll } from "./lib/lanes";

declare const width: i32;

/** A residual this small has nothing left to correct. */
const CONVERGED: f32 = 1e-20;

function dot(a: usize, b: usize): f32 {
  let low = f32x4.splat(0);
  let high = low;
  for (let at: usize = 0; at < (<usize>width) << 2; at += 32) {
    low = f32x4.add(low, f32x4.mul(v128.load(a + at), v128.load(b + at)));
    high = f32x4.add(high, f32x4.mul(v128.load(a + at, 16), v128.load(b + at, 16)));
  }
  return f32x4.extract_lane(sumAll(f32x4.add(low, high)), 0);
}

/** to = keep × to + scale × from */
function blend(to: usize, keep: f32, from: usize, scale: f32): void {
  const keeps = f32x4.splat(keep);
  const scales = f32x4.splat(scale);
  for (let at: usize = 0; at < (<usize>width) << 2; at += 16) {
    v128.store(
      to + at,
      f32x4.add(f32x4.mul(keeps, v128.load(to + at)), f32x4.mul(scales, v128.load(from + at))),
    );
  }
}

/** to += the sum of four consecutive vectors, weighted by the four floats at `scales`. Only the first `bytes` change. */
function addFour(to: usize, from: usize, scales: usize, scaleStride: usize, bytes: usize): void {
  const stride = (<usize>width) << 2;
  const a = v128.load32_splat(scales);
  const b = v128.load32_splat(scales + scaleStride);
  const c = v128.load32_splat(scales + 2 * scaleStride);
  const d = v128.load32_splat(scales + 3 * scaleStride);
  const second = from + stride;
  const third = second + stride;
  const fourth = third + stride;
  for (let at: usize = 0; at < bytes; at += 16) {
    const ab = f32x4.add(f32x4.mul(a, v128.load(from + at)), f32x4.mul(b, v128.load(second + at)));
    const cd = f32x4.add(f32x4.mul(c, v128.load(third + at)), f32x4.mul(d, v128.load(fourth + at)));
    v128.store(to + at, f32x4.add(v128.load(to + at), f32x4.add(ab, cd)));
  }
}

/** gram = YᵀY + λI, for `count` vectors. The table is padded with zero vectors to a multiple of 4. */
export function gramian(gram: usize, table: usize, count: u32, regularisation: f32): void {
  const stride = (<usize>width) << 2;
  memory.fill(gram, 0, stride * width);
  for (let row: u32 = 0; row < count; row += 4) {
    const vectors = table + row * stride;
    for (let axis: usize = 0; axis < <usize>width; axis++) {
      addFour(gram + axis * stride, vectors, vectors + (axis << 2), stride, (axis + 1) << 2);
    }
  }
  for (let axis: usize = 0; axis < <usize>width; axis++) {
    for (let other: usize = 0; other < axis; other++) {
      store<f32>(gram + other * stride + (axis << 2), load<f32>(gram + axis * stride + (other << 2)));
    }
    const diagonal = gram + axis * stride + (axis << 2);
    store<f32>(diagonal, load<f32>(diagonal) + regularisation);
  }
}

/** out = A x − pull × b, where A = gram + Σ (|c| − 1) y yᵀ and b = Σ c y over the entries from `start` to `end`. */
function apply(
  out: usize,
  x: usize,
  pull: f32,
  gram: usize,
  table: usize,
  columns: usize,
  confidences: usize,
  start: u32,
  end: u32,
): void {
  const stride = (<usize>width) << 2;
  memory.fill(out, 0, stride);
  for (let axis: usize = 0; axis < <usize>width; axis += 4)
    addFour(out, gram + axis * stride, x + (axis << 2), 4, stride);
  for (let entry = start; entry < end; entry++) {
    const y = table + load<u32>(columns + (entry << 2)) * stride;
    const confidence = load<f32>(confidences + (entry << 2));
    blend(out, 1, y, (abs(confidence) - 1) * dot(y, x) - pull * confidence);
  }
}

/** Improves the vector of each of `count` sparse rows against the fixed `table`. `scratch` holds three vectors. */
export function solveRows(
  vectors: usize,
  count: u32,
  offsets: usize,
  columns: usize,
  confidences: usize,
  table: usize,
  gram: usize,
  scratch: usize,
  steps: u32,
): void {
  const stride = (<usize>width) << 2;
  const residual = scratch;
  const direction = scratch + stride;
  const image = scratch + 2 * stride;
  for (let row: u32 = 0; row < count; row++) {
    const x = vectors + row * stride;
    const start = load<u32>(offsets + (row << 2));
    const end = load<u32>(offsets + (row << 2), 4);
    // The residual is kept as A x − b, so each step goes against its direction.
    apply(residual, x, 1, gram, table, columns, confidences, start, end);
    memory.copy(direction, residual, stride);
    let error = dot(residual, residual);
    for (let step: u32 = 0; step < steps && error > CONVERGED; step++) {
      apply(image, direction, 0, gram, table, columns, confidences, start, end);
      const length = error / dot(direction, image);
      blend(x, 1, direction, -length);
      blend(residual, 1, image, -length);
      const nextError = dot(residual, residual);
      blend(direction, nextError / error, residual, 1);
      error = nextError;
    }
  }
}

/** The cosine between `x` and each of `count` vectors, as floats at `out`. A zero vector gives 0. */
export function cosines(out: usize, x: usize, table: usize, count: u32): void {
  const squaredLength = dot(x, x);
  for (let row: u32 = 0; row < count; row++) {
    const y = table + row * ((<usize>width) << 2);
    const lengths = sqrt(squaredLength) * sqrt(dot(y, y));
    store<f32>(out + (row << 2), lengths > 0 ? dot(x, y) / lengths : 0);
  }
}
