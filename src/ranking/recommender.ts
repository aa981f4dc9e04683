import type { Graph } from "../graph/graph.js";

/** `default` is the hybrid ranker and `cmf` the paper's control. The others each use one of the hybrid's sources. */
export const MODELS = ["default", "vectors", "evidence", "cmf", "popularity"] as const;
export type ModelName = (typeof MODELS)[number];

/** An entity of any kind to recommend from. A negative weight steers away from it. */
export interface Seed {
  entity: number;
  weight: number;
}

export interface RankQuery {
  seeds: readonly Seed[];
  kind: "Track" | "Artist";
  /** From 0 (familiar) to 1 (adventurous). At 0.5, the default, the order is the most accurate one. */
  adventure?: number;
  /** Rank only these entities. */
  only?: readonly number[];
}

export interface Scored {
  entity: number;
  score: number;
  /** Nothing ties it to the seeds: it only fills the list. */
  fallback: boolean;
}

/** One seed's part in one recommendation. */
export interface Contribution {
  seed: number;
  /**
   * `link`: a stored link from the seed. `path`: through the entity `via`. `evidence`: posterior evidence that is
   * not a stored link. `closeness`: the vectors alone. `factors`: CMF. `popularity`: plays alone.
   */
  basis: "link" | "path" | "evidence" | "closeness" | "factors" | "popularity";
  via?: number;
  /** The amounts of all of an item's contributions add up to its score. */
  amount: number;
}

/** Every model answers through this interface. It applies no business rule and no block: its caller does. */
export interface Recommender {
  /**
   * Lazily yields every entity of the kind once, seeds and provisional entities included: best first, scores
   * never rising, ties in index order, fallbacks last. The result stays valid across later calls.
   */
  rank(graph: Graph, query: RankQuery): Iterable<Scored>;
  /** For each of `entities`, its contributions, the largest first. */
  explain(graph: Graph, query: RankQuery, entities: readonly number[]): Contribution[][];
  /** From 0 to 1: how far the list rests on plays of its seeds. It is the same for every model. */
  confidence(graph: Graph, query: RankQuery): number;
}
