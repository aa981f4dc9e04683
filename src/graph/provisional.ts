import type { EntityRef } from "../core/kinds.js";
import { placePoint } from "../embedding/place.js";
import { distance } from "../math/ball.js";
import { seedFromText } from "../math/random.js";
import type { Graph } from "./graph.js";

/** How far, at most, guests and stations together draw a point away from its artist. */
const MAX_DRIFT = 0.2;
/** How far a point lies beyond its artist: about as far as the nearest trained tracks do. */
const OFFSET = 0.15;
/** An entity whose every tie has left the build goes this deep, where it is near nothing. */
const STRANDED_DEPTH = 8;

/** An entity that a new one is placed by. */
export interface Tie {
  entity: number;
  weight: number;
}

/**
 * Places a point by its first tie, and lets the others draw it their way. In a hyperbolic midpoint a neighbour at
 * distance d moves the result by about weight × sinh d, so one distant station would outweigh the artist. Dividing
 * by cosh d leaves its direction and takes that leverage away.
 */
export function provisionalPoint(
  graph: Graph,
  { key }: EntityRef,
  [home, ...others]: readonly Tie[],
): Float32Array {
  const seed = seedFromText(key);
  if (!home)
    return placePoint(
      [{ vector: new Float32Array(graph.data.embedding.rank), weight: 1 }],
      seed,
      STRANDED_DEPTH,
    );
  const centre = graph.vector(home.entity);
  const total = others.reduce((sum, { weight }) => sum + weight, 0);
  const pulls = others.map(({ entity, weight }) => {
    const vector = graph.vector(entity);
    return {
      vector,
      weight: (MAX_DRIFT * weight) / Math.max(1, total) / Math.cosh(distance(centre, vector)),
    };
  });
  return placePoint([{ vector: centre, weight: 1 }, ...pulls], seed, OFFSET);
}
