/** The Poincaré ball of curvature −1, in double precision. */
export type Point = ArrayLike<number>;

/**
 * The least 1 − |x|² that a stored point may have, which is a depth of about 13.8. Rounding to single precision
 * changes |x|² by at most 1.2e-7, so such a point stays inside the ball.
 */
export const MIN_RIM_GAP = 4e-6;

export function squaredNorm(u: Point): number {
  let sum = 0;
  for (let axis = 0; axis < u.length; axis++) sum += u[axis] * u[axis];
  return sum;
}

/** False too for a point with a coordinate that is not finite. */
export function isInsideBall(u: Point): boolean {
  return squaredNorm(u) < 1;
}

/**
 * acosh(1 + 2|u − v|² / ((1 − |u|²)(1 − |v|²))), written with asinh so that short distances keep their digits.
 * `v` may be a whole table of points, with this one starting at `offset`.
 */
export function distance(u: Point, v: Point, offset = 0): number {
  let apart = 0;
  let uNorm = 0;
  let vNorm = 0;
  for (let axis = 0; axis < u.length; axis++) {
    const a = u[axis];
    const b = v[offset + axis];
    apart += (a - b) * (a - b);
    uNorm += a * a;
    vNorm += b * b;
  }
  return 2 * Math.asinh(Math.sqrt(apart / ((1 - uNorm) * (1 - vNorm))));
}

/** Distance from the origin. General entities are shallow and specific ones deep. */
export function depth(u: Point): number {
  return 2 * Math.atanh(Math.sqrt(squaredNorm(u)));
}

/** The point reached from `from` by a geodesic of the given length that sets out along `direction`. */
export function travel(from: Point, direction: Point, length: number): Float64Array {
  // The Möbius sum x ⊕ w = x + (1 − |x|²)(w + |w|²x) / (1 + 2x·w + |x|²|w|²), where |w| = tanh(length / 2).
  const reach = Math.tanh(length / 2);
  const scale = reach / Math.sqrt(squaredNorm(direction));
  const to = Float64Array.from(from);
  if (!Number.isFinite(scale)) return to;
  const norm = squaredNorm(from);
  let along = 0;
  for (let axis = 0; axis < to.length; axis++) along += from[axis] * direction[axis] * scale;
  const factor = (1 - norm) / (1 + 2 * along + norm * reach * reach);
  for (let axis = 0; axis < to.length; axis++) {
    to[axis] += factor * (direction[axis] * scale + reach * reach * from[axis]);
  }
  return to;
}

/** Draws a point that is too near the rim, or past it, back to `MIN_RIM_GAP`. Changes it in place. */
export function keepInsideBall<Vector extends Float32Array | Float64Array>(u: Vector): Vector {
  const norm = squaredNorm(u);
  // The margin leaves alone a point that was drawn back and then rounded.
  if (norm <= 1 - 0.9 * MIN_RIM_GAP) return u;
  const scale = Math.sqrt((1 - MIN_RIM_GAP) / norm);
  for (let axis = 0; axis < u.length; axis++) u[axis] *= scale;
  return u;
}
