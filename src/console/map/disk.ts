/** A point of the Poincaré disk, read as the complex number x + iy. */
export interface Point {
  x: number;
  y: number;
}

/** The isometry z ↦ (az + b) / (b̄z + ā), with |a|² − |b|² = 1. */
export interface Motion {
  a: Point;
  b: Point;
}

/** Part of a circle, from the angle `start` through `sweep` radians. */
export interface Arc {
  centre: Point;
  radius: number;
  start: number;
  sweep: number;
}

export const ORIGIN: Point = { x: 0, y: 0 };
export const AT_REST: Motion = { a: { x: 1, y: 0 }, b: ORIGIN };

/** Below this cross product, two points lie on one diameter as far as a screen can show. */
const COLLINEAR = 1e-4;

const add = (p: Point, q: Point): Point => ({ x: p.x + q.x, y: p.y + q.y });
const conjugate = ({ x, y }: Point): Point => ({ x, y: -y });
const times = (p: Point, q: Point): Point => ({ x: p.x * q.x - p.y * q.y, y: p.x * q.y + p.y * q.x });

export const scaled = ({ x, y }: Point, factor: number): Point => ({ x: x * factor, y: y * factor });
export const norm = ({ x, y }: Point): number => Math.hypot(x, y);

export function polar(radius: number, angle: number): Point {
  return { x: radius * Math.cos(angle), y: radius * Math.sin(angle) };
}

export function move({ a, b }: Motion, z: Point): Point {
  const denominator = add(times(conjugate(b), z), conjugate(a));
  return scaled(times(add(times(a, z), b), conjugate(denominator)), norm(denominator) ** -2);
}

/** `first`, and then `second`. */
export function compose(first: Motion, second: Motion): Motion {
  return {
    a: add(times(second.a, first.a), times(second.b, conjugate(first.b))),
    b: add(times(second.a, first.b), times(second.b, conjugate(first.a))),
  };
}

/** The motion along a diameter that takes the origin to `target`. */
function translation(target: Point): Motion {
  const stretch = 1 / Math.sqrt(1 - norm(target) ** 2);
  return { a: { x: stretch, y: 0 }, b: scaled(target, stretch) };
}

/** The motion along the geodesic through both points that takes `from` to `to`. */
export function drag(from: Point, to: Point): Motion {
  const toOrigin = translation(scaled(from, -1));
  return compose(compose(toOrigin, translation(move(toOrigin, to))), translation(from));
}

/** The point that lies `fraction` of the way along the geodesic from `from` to `to`. */
export function between(from: Point, to: Point, fraction: number): Point {
  const { x, y } = move(translation(scaled(from, -1)), to);
  const radius = Math.tanh(fraction * Math.atanh(Math.hypot(x, y)));
  return move(translation(from), polar(radius, Math.atan2(y, x)));
}

/**
 * The geodesic from `p` to `q`, or null where it is straight. Its circle meets the rim at right angles, so its
 * centre c solves 2 c·z = 1 + |z|² at both points.
 */
export function geodesic(p: Point, q: Point): Arc | null {
  const cross = p.x * q.y - p.y * q.x;
  if (Math.abs(cross) < COLLINEAR) return null;
  const [atP, atQ] = [p, q].map((z) => (1 + norm(z) ** 2) / (2 * cross));
  const centre = { x: atP * q.y - atQ * p.y, y: atQ * p.x - atP * q.x };
  const [toP, toQ] = [p, q].map((z) => add(z, scaled(centre, -1)));
  const turn = times(toQ, conjugate(toP));
  return { centre, radius: norm(toP), start: Math.atan2(toP.y, toP.x), sweep: Math.atan2(turn.y, turn.x) };
}
