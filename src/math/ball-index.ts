import type { Embedding } from "../core/embedding.js";
import { HorotoneError } from "../core/errors.js";
import { distance, isInsideBall, squaredNorm, type Point } from "./ball.js";
import { buildBallTree, type BallTree } from "./ball-tree.js";
import { startKernel } from "./kernel.js";
import { TopK } from "./top-k.js";

export interface Neighbour {
  point: number;
  distance: number;
}

export interface NeighbourQuery {
  limit: number;
  /** Applied before the limit. It must not search the same index. */
  accept?: (point: number) => boolean;
  /** The last neighbour of the page before. */
  after?: Neighbour;
}

/** Covers the rounding of the kernel's single-precision keys at any rank. */
const KEY_TOLERANCE = 1e-4;
const KEY_UNDERFLOW = 1e-30;
/** Above the key of any point, and below that of the tree's padding. */
const MAX_KEY = 1e37;

export function nearestFirst(a: Neighbour, b: Neighbour): number {
  return a.distance - b.distance || a.point - b.point;
}

/** Exact nearest neighbours by Poincaré distance.  It keeps its own copy of the points. */
export class BallIndex {
  private readonly rank: number;
  private readonly tree: BallTree;
  private readonly search: (limit: number) => void;
  private readonly queryLanes: Float32Array;
  private propose: (position: number) => number = () => 0;

  constructor(embedding: Embedding) {
    this.rank = embedding.rank;
    this.tree = buildBallTree(embedding);
    const { memory, constants } = this.tree;
    const imports = { ...constants, propose: (position: number) => this.propose(position) };
    this.search = startKernel<{ search: (limit: number) => void }>("search", memory, imports).search;
    this.queryLanes = new Float32Array(memory.buffer, constants.QUERY, 4 * embedding.rank);
  }

  /** The same list as a scan of every point in double precision would give: nearest first, ties in index order. */
  nearest(query: Point, { limit, accept, after }: NeighbourQuery): Neighbour[] {
    if (limit < 1) return [];
    const found = new TopK(limit);
    this.visit(query, Infinity, (point, distance) => {
      if ((!after || nearestFirst({ point, distance }, after) > 0) && (!accept || accept(point)))
        found.offer(point, -distance);
      return -found.floor;
    });
    return found.best().map(({ entity, score }) => ({ point: entity, distance: -score }));
  }

  /** Calls `meet` with every point within `radius`, in no set order. What it returns is the radius from then on. */
  visit(query: Point, radius: number, meet: (point: number, distance: number) => number): void {
    const { rank } = this;
    if (query.length !== rank || !isInsideBall(query)) {
      throw new HorotoneError(
        "BAD_USER_INPUT",
        `A query must be ${rank} finite numbers with a norm below 1.`,
      );
    }
    let rounding = 0;
    for (let axis = 0; axis < rank; axis++) {
      for (let lane = 0; lane < 4; lane++) this.queryLanes[4 * axis + lane] = query[axis];
      rounding += (query[axis] - Math.fround(query[axis])) ** 2;
    }
    // √key is sinh(d / 2) √(1 − |q|²). Rounding the query moves it by at most `slack`.
    const rootGap = Math.sqrt(1 - squaredNorm(query));
    const slack = Math.sqrt(rounding * this.tree.maxScale);
    const keyAt = (reach: number): number =>
      Math.min((Math.sinh(reach / 2) * rootGap + slack) ** 2 * (1 + KEY_TOLERANCE) + KEY_UNDERFLOW, MAX_KEY);
    let limit = keyAt(radius);
    const { order, pointAt } = this.tree;
    this.propose = (position) => {
      const apart = distance(query, pointAt(position));
      const next = apart <= radius ? meet(order[position], apart) : radius;
      if (next !== radius) limit = keyAt((radius = next));
      return limit;
    };
    this.search(limit);
  }
}
