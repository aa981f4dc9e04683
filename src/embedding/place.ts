import { HorotoneError } from "../core/errors.js";
import { keepInsideBall, squaredNorm, travel, type Point } from "../math/ball.js";
import { randomNormal, seededRandom } from "../math/random.js";

export interface WeightedPoint {
  vector: Point;
  weight: number;
}

/** How far a point is set from its neighbours' midpoint, unless the caller knows better. */
const DEFAULT_OFFSET = 0.5;
/** The part of that move which is sideways, so that points with the same neighbours differ. */
const SCATTER = 0.3;

/** The weighted midpoint: the normalised sum of the points on the hyperboloid, mapped back to the ball. */
function midpoint(neighbours: readonly WeightedPoint[]): Float64Array {
  const sum = new Float64Array(neighbours[0].vector.length);
  const total = neighbours.reduce((all, { weight }) => all + weight, 0);
  let time = 0;
  for (const { vector, weight } of neighbours) {
    const factor = (2 * weight) / total / (1 - squaredNorm(vector));
    for (let axis = 0; axis < sum.length; axis++) sum[axis] += factor * vector[axis];
    time += factor - weight / total;
  }
  // The sum's Lorentz norm is at least 1, though rounding near the rim can hide that.
  const scale = 1 / (time + Math.sqrt(Math.max(time * time - squaredNorm(sum), 1)));
  for (let axis = 0; axis < sum.length; axis++) sum[axis] *= scale;
  return sum;
}

/**
 * Places a new point against frozen ones: at their weighted midpoint, then `offset` farther out, as a child lies
 * beyond its parents. The same seed gives the same point.
 */
export function placePoint(
  neighbours: readonly WeightedPoint[],
  seed = 0,
  offset = DEFAULT_OFFSET,
): Float32Array {
  const counted = neighbours.filter(({ weight }) => weight > 0);
  if (counted.length === 0)
    throw new HorotoneError(
      "BAD_USER_INPUT",
      "A point needs a neighbour of positive weight to be placed by.",
    );
  const centre = midpoint(counted);
  const random = seededRandom(seed);
  const outward = 1 / (Math.sqrt(squaredNorm(centre)) || 1);
  const sideways = SCATTER / Math.sqrt(centre.length);
  const direction = centre.map((value) => value * outward + randomNormal(random) * sideways);
  return new Float32Array(keepInsideBall(travel(centre, direction, offset)));
}
