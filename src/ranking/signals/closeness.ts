import type { RankedKind } from "../../core/ranker-model.js";
import type { Graph } from "../../graph/graph.js";
import { nearest } from "../../graph/nearest.js";
import { FAME_PER_SHARPNESS } from "../../embedding/mixture/lessons.js";
import { distance } from "../../math/ball.js";
import { padded, toHyperboloid } from "../../math/hyperboloid.js";
import { allocateRegions, startKernel } from "../../math/kernel.js";
import type { Popularity } from "../baselines/popularity.js";
import { LIMITS } from "../parameters.js";
import type { Contribution, Seed } from "../recommender.js";

/** Nearest neighbours are looked up for at most this many of the weightiest points. */
const MAX_LOOKUPS = 16;
/** The columns of the shortlist come first. An odd number of cache lines in all keeps the rows from evicting each other. */
const WIDTH = LIMITS.shortlist + LIMITS.bestKnown + 16;
/** A column that never holds an entity. */
const UNUSED = WIDTH - 1;
const TRAINING_ONLY = { PARAMETERS: 0, STATES: 0, LIST: 0, GRADIENTS: 0, SUMS: 0, ORIGIN: 0, NEGATIVES: 0 };

interface ClosenessKernel {
  toColumns: (to: number, width: number, first: number, count: number) => void;
  spreadVote: (width: number, count: number, fame: number, weight: number, sums: number) => number;
}

/** About `limit` entities in all, drawn evenly from around each of `points`. */
export function nearestToAny(
  graph: Graph,
  points: readonly Seed[],
  kind: RankedKind,
  limit: number,
): number[] {
  const centres = points.toSorted((a, b) => b.weight - a.weight).slice(0, MAX_LOOKUPS);
  const each = { kind, limit: Math.ceil(limit / centres.length) };
  return centres.flatMap((centre) =>
    nearest(graph, graph.vector(centre.entity), each).map(({ entity }) => entity),
  );
}

/**
 * The votes that the vectors were trained to give: each seed spreads one over the entities of a kind, in proportion to
 * exp(−sharpness × distance) × audience^γ. The best known and a shortlist stand for the whole catalogue.
 */
export class Closeness {
  private readonly kernel: ClosenessKernel;
  private readonly addresses: Record<"POINTS" | "COLUMNS" | "fame" | "sums", number>;
  private readonly points: Float32Array;
  private readonly fame: Float32Array;
  private readonly sums: Float32Array;
  /** The entity in each column, and the column of each of the best known. */
  private readonly entities = new Uint32Array(WIDTH);
  private readonly columnOf = new Map<number, number>();

  constructor(
    build: Graph,
    private readonly popularity: Popularity,
    kind: RankedKind,
    private readonly sharpness: number,
  ) {
    const { rank } = build.data.embedding;
    const [pointBytes, row] = [4 * padded(rank + 1), 4 * WIDTH];
    const sizes = {
      POINTS: pointBytes,
      COLUMNS: (rank + 1) * row,
      VOTES: row,
      SLOPES: row,
      fame: row,
      sums: row,
    };
    const { memory, addresses } = allocateRegions(sizes);
    const constants = {
      ...TRAINING_ONLY,
      ...addresses,
      RANK: rank,
      POINT_BYTES: pointBytes,
      SHARPNESS: sharpness,
    };
    this.kernel = startKernel("mixture", memory, constants);
    this.addresses = addresses;
    this.points = new Float32Array(memory.buffer, addresses.POINTS, rank + 1);
    this.fame = new Float32Array(memory.buffer, addresses.fame, WIDTH);
    this.sums = new Float32Array(memory.buffer, addresses.sums, WIDTH);
    for (const entity of popularity.order(kind)) {
      if (this.columnOf.size === LIMITS.bestKnown || popularity.log(build, entity) === 0) break;
      this.columnOf.set(entity, this.place(build, entity, LIMITS.shortlist + this.columnOf.size));
    }
  }

  /** Passes the sum of the seeds' votes for each entity to `onVote`. Returns what explains them: each seed's vote for one entity. */
  cast(
    graph: Graph,
    seeds: readonly Seed[],
    suggested: Iterable<number>,
    onVote: (entity: number, vote: number) => void,
  ): (entity: number) => Contribution[] {
    const { fame, sums, entities, columnOf, addresses } = this;
    const end = LIMITS.shortlist + padded(Math.min(columnOf.size, LIMITS.distances / seeds.length));
    const isSeed = new Set(seeds.map(({ entity }) => entity));
    const isBestKnown = (entity: number): boolean => (columnOf.get(entity) ?? end) < end;
    const shortlist = new Set<number>();
    for (const entity of suggested) {
      if (shortlist.size === LIMITS.shortlist) break;
      if (isSeed.has(entity) || isBestKnown(entity) || shortlist.has(entity)) continue;
      this.place(graph, entity, shortlist.size);
      shortlist.add(entity);
    }
    fame.fill(0, shortlist.size, LIMITS.shortlist);
    sums.fill(0, 0, end);

    const totals = seeds.map(({ entity, weight }) => {
      toHyperboloid(graph.vector(entity), this.points, 0);
      // A seed is at no distance from itself, and would take its own vote.
      const column = columnOf.get(entity) ?? UNUSED;
      const own = fame[column];
      fame[column] = 0;
      const total = this.kernel.spreadVote(WIDTH, end, addresses.fame, weight, addresses.sums);
      fame[column] = own;
      return total;
    });
    for (const seed of isSeed) sums[columnOf.get(seed) ?? UNUSED] = 0;
    let least = 0;
    for (let column = 0; column < end; column++) if (sums[column] > least) least = sums[column];
    least *= LIMITS.leastCloseness;
    for (let column = 0; column < end; column++)
      if (sums[column] > least) onVote(entities[column], sums[column]);

    return (candidate) =>
      graph.members(candidate).flatMap((member) => {
        if (isSeed.has(member) || !(isBestKnown(member) || shortlist.has(member))) return [];
        const [point, size] = [graph.vector(member), this.fameOf(graph, member)];
        return seeds.map(({ entity: seed, weight }, at): Contribution => {
          const nearness = Math.exp(-this.sharpness * distance(graph.vector(seed), point));
          return { seed, basis: "closeness", amount: (weight * size * nearness) / totals[at] };
        });
      });
  }

  private fameOf(graph: Graph, entity: number): number {
    return Math.exp(FAME_PER_SHARPNESS * this.sharpness * this.popularity.log(graph, entity));
  }

  private place(graph: Graph, entity: number, column: number): number {
    toHyperboloid(graph.vector(entity), this.points, 0);
    this.kernel.toColumns(this.addresses.COLUMNS + 4 * column, WIDTH, 0, 1);
    this.entities[column] = entity;
    this.fame[column] = this.fameOf(graph, entity);
    return column;
  }
}
