import { HorotoneError } from "../core/errors.js";
import { keepInsideBall, squaredNorm, travel, type Point } from "../math/ball.js";
import { randomNormal, seededRandom } from "../math/random.js";

export interface WeightedPoint {
  vector: Point;
  weight: number;
}

/** How far `placePoint` sets a point from its neighbours' midpoint, unless the caller knows better. */
const DEFAULT_OFFSET = 0.5;
/** The part of a move outwards that is sideways, so that points with the same neighbours differ. */
const SCATTER = 0.3;

/** The weighted midpoint of some points: their normalised sum on the hyperboloid, mapped back to the ball. */
export class Midpoint {
  weight = 0;
  private time = 0;
  private readonly space: Float64Array;

  constructor(rank: number) {
    this.space = new Float64Array(rank);
  }

  clear(): void {
    this.weight = this.time = 0;
    this.space.fill(0);
  }

  /** `points` may be a whole table, with this one starting at `offset`. */
  add(points: Point, weight: number, offset = 0): void {
    const { space } = this;
    let norm = 0;
    for (let axis = 0; axis < space.length; axis++) norm += points[offset + axis] ** 2;
    const factor = (2 * weight) / (1 - norm);
    for (let axis = 0; axis < space.length; axis++) space[axis] += factor * points[offset + axis];
    this.time += factor - weight;
    this.weight += weight;
  }

  point(): Float64Array {
    const time = this.time / this.weight;
    const point = this.space.slice();
    for (let axis = 0; axis < point.length; axis++) point[axis] /= this.weight;
    // The mean's Lorentz norm is at least 1, though rounding near the rim can hide that.
    const scale = 1 / (time + Math.sqrt(Math.max(time * time - squaredNorm(point), 1)));
    for (let axis = 0; axis < point.length; axis++) point[axis] *= scale;
    return point;
  }
}

/** A point `length` farther out than `centre`, as a child lies beyond its parents. The same seed gives the same point. */
export function pointBeyond(centre: Point, length: number, seed: number): Float64Array {
  const random = seededRandom(seed);
  const outward = 1 / (Math.sqrt(squaredNorm(centre)) || 1);
  const sideways = SCATTER / Math.sqrt(centre.length);
  const direction: number[] = [];
  for (let axis = 0; axis < centre.length; axis++)
    direction.push(centre[axis] * outward + randomNormal(random) * sideways);
  return keepInsideBall(travel(centre, direction, length));
}

/** Places a new point against frozen ones, `offset` beyond their weighted midpoint. */
export function placePoint(
  neighbours: readonly WeightedPoint[],
  seed = 0,
  offset = DEFAULT_OFFSET,
): Float32Array {
  const midpoint = new Midpoint(neighbours[0]?.vector.length ?? 0);
  for (const { vector, weight } of neighbours) if (weight > 0) midpoint.add(vector, weight);
  if (midpoint.weight === 0) {
    throw new HorotoneError(
      "BAD_USER_INPUT",
      "A point needs a neighbour of positive weight to be placed by.",
    );
  }
  return new Float32Array(pointBeyond(midpoint.point(), offset, seed));
}
