import { squaredNorm, type Point } from "./ball.js";

/* The hyperboloid is the same space as the ball, in the coordinates that `src/kernels/mixture.ts` works in. */

/** Kernels work on sixteen floats at a time. */
export function padded(count: number): number {
  return 16 * Math.ceil(count / 16);
}

/** Writes a point of the ball to `out` as its θ and then its height. */
export function toHyperboloid(point: Point, out: Float32Array, offset: number): void {
  const scale = 2 / (1 - squaredNorm(point));
  for (let axis = 0; axis < point.length; axis++) out[offset + axis] = scale * point[axis];
  out[offset + point.length] = scale - 1;
}

/** Turns a θ into the point of the ball, in place. */
export function toBall(theta: Float32Array): Float32Array {
  const scale = 1 / (1 + Math.sqrt(1 + squaredNorm(theta)));
  for (let axis = 0; axis < theta.length; axis++) theta[axis] *= scale;
  return theta;
}
