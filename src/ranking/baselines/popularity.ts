import { cached } from "../../core/cached.js";
import { kindRange, type Entities } from "../../core/entities.js";
import type { Graph } from "../../graph/graph.js";
import type { RankedKind } from "../../core/ranker-model.js";
import { PARAMETERS } from "../parameters.js";
import type { RankQuery } from "../recommender.js";
import { ScoreHeap } from "../../math/score-heap.js";

/** From 1 (familiar) to −1 (adventurous). */
export function familiarity({ adventure = 0.5 }: RankQuery): number {
  return 1 - 2 * adventure;
}

/** How well known each entity is. */
export class Popularity {
  private readonly logs: Float32Array;
  private readonly orders = new Map<RankedKind, { sorted: number[]; rest: ScoreHeap }>();

  constructor(
    private readonly entities: Entities,
    audience: Float32Array,
  ) {
    this.logs = audience.map(Math.log1p);
  }

  /** log(1 + audience). A provisional entity has only its plays to go by. */
  log(graph: Graph, entity: number): number {
    return entity < this.logs.length ? this.logs[entity] : Math.log1p(graph.plays(entity));
  }

  /** What multiplies each score when the adventure dial is turned. */
  factor(graph: Graph, query: RankQuery): (entity: number) => number {
    const power = PARAMETERS.adventureReach * familiarity(query);
    return (entity) => (power === 0 ? 1 : Math.exp(power * this.log(graph, entity)));
  }

  /** The build's own entities of a kind, the best known first. They are sorted only as far as anyone has read. */
  *order(kind: RankedKind): Generator<number> {
    const { start, end } = kindRange(this.entities, kind);
    const { sorted, rest } = cached(this.orders, kind, () => {
      const entities = new Uint32Array(end - start).map((_, at) => start + at);
      return { sorted: [], rest: new ScoreHeap(entities, new Float64Array(this.logs.subarray(start, end))) };
    });
    for (let at = 0; at < end - start; at++) yield (sorted[at] ??= rest.pop());
  }
}
