import { between, move, norm, type Motion, type Point } from "./disk.js";
import { alignment, project } from "./projection.js";

export interface Dot {
  id: string;
  label: string;
  /** The custom property that holds its colour. */
  colour: string;
  /** From 0 to 1. Sets its size, and its claim to a label. */
  weight: number;
  embedding: readonly number[];
}

export interface Neighbourhood {
  /** Null puts the ball's own origin at the centre. */
  centreId: string | null;
  dots: readonly Dot[];
  links: readonly { parent: string; child: string }[];
}

export interface PlacedDot extends Dot {
  point: Point;
  distance: number;
  /** Where the previous scene showed it, if it did. */
  cameFrom?: Point;
}

export interface Scene extends Neighbourhood {
  dots: readonly PlacedDot[];
}

/** Lays out a neighbourhood, turned so that the dots that are already `shown` travel as little as possible. */
export function layOut(neighbourhood: Neighbourhood, shown: readonly PlacedDot[]): Scene {
  const { centreId, dots } = neighbourhood;
  const centre = dots.find(({ id }) => id === centreId)?.embedding ?? dots[0]?.embedding.map(() => 0);
  const before = new Map(shown.map(({ id, point }) => [id, point]));
  const placed = project(
    centre,
    dots.map(({ embedding }) => embedding),
  ).map((place, index) => ({ ...dots[index], ...place, cameFrom: before.get(dots[index].id) }));
  const align = alignment(
    placed.flatMap(({ point, cameFrom }) => (cameFrom ? [{ from: point, to: cameFrom }] : [])),
  );
  return { ...neighbourhood, dots: placed.map((dot) => ({ ...dot, point: align(dot.point) })) };
}

/** Where the dots are under `motion`, when `arrival` (0 to 1) of their way from the previous scene is behind them. */
export function dotsInView({ dots }: Scene, motion: Motion, arrival: number): PlacedDot[] {
  return dots.map((dot) => ({
    ...dot,
    point: move(motion, dot.cameFrom && arrival < 1 ? between(dot.cameFrom, dot.point, arrival) : dot.point),
  }));
}

/** The dot that looks closest to `target`, if any is within `reach` of it. */
export function dotNear(dots: readonly PlacedDot[], target: Point, reach = Infinity): PlacedDot | undefined {
  let closest: PlacedDot | undefined;
  for (const dot of dots) {
    const gap = norm({ x: dot.point.x - target.x, y: dot.point.y - target.y });
    if (gap < reach) [closest, reach] = [dot, gap];
  }
  return closest;
}
