import { ORIGIN, polar, type Point } from "./disk.js";

type Vector = readonly number[];

export interface Projected {
  point: Point;
  /** The true distance from the centre, in the full rank. */
  distance: number;
}

/** Hyperbolic radii, in the disk, of the nearest and the farthest entity. */
const INNER_RADIUS = 0.4;
const OUTER_RADIUS = 3.5;
/** Below 1, it spreads out the nearest entities, whose circles are the shortest. */
const RANK_POWER = 0.8;
/** Added to the gap between every two directions, so that a tight cluster still has room for its labels. */
const MIN_GAP = 0.6;
/** A shorter vector is the centre itself, and has no direction. */
const AT_CENTRE = 1e-9;

function dot(u: Vector, v: Vector): number {
  return u.reduce((sum, value, axis) => sum + value * v[axis], 0);
}

/** The Möbius sum (−centre) ⊕ v: where `v` lies once the ball is moved to put `centre` at the origin. */
export function seenFrom(centre: Vector, v: Vector): number[] {
  const offset = v.map((value, axis) => value - centre[axis]);
  const gap = dot(offset, offset);
  const room = 1 - dot(centre, centre);
  const denominator = gap + room * (1 - dot(v, v));
  return offset.map((value, axis) => (room * value - gap * centre[axis]) / denominator);
}

/**
 * A short closed tour of all points, by farthest insertion: the point farthest from the tour joins it where it adds
 * the shortest detour. Every cluster thus has its place before any is filled in, and is seldom split.
 */
function shortTour(gaps: number[][]): number[] {
  const tour: number[] = [];
  let toTour = gaps.map(() => Infinity);
  while (tour.length < gaps.length) {
    const next = toTour.indexOf(Math.max(...toTour));
    const detours = tour.map((after, step) => {
      const before = tour.at(step - 1)!;
      return gaps[before][next] + gaps[next][after] - gaps[before][after];
    });
    tour.splice(detours.indexOf(Math.min(...detours)), 0, next);
    toTour = toTour.map((gap, index) => (index === next ? -1 : Math.min(gap, gaps[next][index])));
  }
  return tour;
}

/** An angle for each unit vector, such that like directions are side by side and unlike ones leave a gap. */
function anglesOf(directions: Vector[]): number[] {
  const chords = directions.map((u) => directions.map((v) => Math.sqrt(Math.max(0, 2 - 2 * dot(u, v)))));
  const angles: number[] = [];
  let turned = 0;
  shortTour(chords).forEach((index, step, tour) => {
    turned += chords[index][tour.at(step - 1)!] + MIN_GAP;
    angles[index] = turned;
  });
  return angles.map((angle) => (2 * Math.PI * angle) / turned);
}

/**
 * Flattens points of the ball onto the disk, as seen from `centre`. A linear projection would not do: in rank 15
 * the neighbours of a point are all about equally far and at right angles, and would pile up. So the radius keeps
 * the order of the true distances, and the angle follows a short tour of the true directions.
 */
export function project(centre: Vector, vectors: readonly Vector[]): Projected[] {
  const around = vectors
    .map((vector, index) => {
      const seen = seenFrom(centre, vector);
      return { index, seen, length: Math.hypot(...seen) };
    })
    .filter(({ length }) => length > AT_CENTRE)
    .sort((a, b) => a.length - b.length);
  const angles = anglesOf(around.map(({ seen, length }) => seen.map((value) => value / length)));
  const projected = vectors.map(() => ({ point: ORIGIN, distance: 0 }));
  around.forEach(({ index, length }, rank) => {
    const radius = INNER_RADIUS + (OUTER_RADIUS - INNER_RADIUS) * (rank / around.length) ** RANK_POWER;
    projected[index] = {
      point: polar(Math.tanh(radius / 2), angles[rank]),
      distance: 2 * Math.atanh(length),
    };
  });
  return projected;
}

/** The turn or reflection about the origin that brings each `from` closest to its `to` (Procrustes). */
export function alignment(pairs: readonly { from: Point; to: Point }[]): (point: Point) => Point {
  const [turned, reflected] = [1, -1].map((flip) => {
    let cos = 0;
    let sin = 0;
    for (const { from, to } of pairs) {
      cos += from.x * to.x + flip * from.y * to.y;
      sin += from.x * to.y - flip * from.y * to.x;
    }
    return { flip, angle: Math.atan2(sin, cos), fit: Math.hypot(cos, sin) };
  });
  const { flip, angle } = reflected.fit > turned.fit ? reflected : turned;
  return ({ x, y }) => polar(Math.hypot(x, y), angle + flip * Math.atan2(y, x));
}
