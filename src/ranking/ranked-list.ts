import type { Graph } from "../graph/graph.js";
import type { Contribution, RankQuery, Recommender, Scored, Seed } from "./recommender.js";
import { ScoreHeap } from "../math/score-heap.js";
import type { Popularity } from "./baselines/popularity.js";

/** What a model says of one query. It owns its arrays. */
export interface Scoring {
  /** The entities that something ties to the seeds, each once, in any order. */
  entities: Uint32Array;
  /** Positive. */
  scores: Float64Array;
  /** Entities that only negative seeds vote for. They end the list. */
  shunned?: ReadonlySet<number>;
  /** The contributions to each of some of `entities`, in any order. */
  explain: (entities: readonly number[], scores: readonly number[]) => Contribution[][];
}

export type Scorer = (graph: Graph, query: RankQuery) => Scoring;

export const NO_SCORES: Scoring = {
  entities: new Uint32Array(0),
  scores: new Float64Array(0),
  explain: () => [],
};

/** Fallbacks score at most this share of the weakest real recommendation. */
const FALLBACK_SHARE = 0.5;

/** The same contributions in the same proportions, adding up to `total`. */
export function scaledTo(contributions: Contribution[], total: number): Contribution[] {
  const sum = contributions.reduce((sum, { amount }) => sum + amount, 0);
  return contributions.map((part) => ({ ...part, amount: (part.amount * total) / sum }));
}

/** Completes a model's scores to a list of every entity of the kind. */
class RankedList {
  private readonly scoring: Scoring;
  private fallbackCeiling?: number;

  constructor(
    private readonly graph: Graph,
    private readonly query: RankQuery,
    private readonly popularity: Popularity,
    scorer: Scorer,
  ) {
    this.scoring = scorer(graph, query);
  }

  answers(graph: Graph, { seeds, kind, adventure }: RankQuery): boolean {
    const own = this.query;
    const isSame = ({ entity, weight }: Seed, at: number): boolean =>
      entity === own.seeds[at].entity && weight === own.seeds[at].weight;
    return (
      graph === this.graph &&
      kind === own.kind &&
      adventure === own.adventure &&
      seeds.length === own.seeds.length &&
      seeds.every(isSame)
    );
  }

  *items(only: ReadonlySet<number> | undefined): Generator<Scored> {
    const { entities, scores } = this.scoring;
    const kept = only && [...entities.keys()].filter((at) => only.has(entities[at]));
    const heap = kept
      ? new ScoreHeap(
          Uint32Array.from(kept, (at) => entities[at]),
          Float64Array.from(kept, (at) => scores[at]),
        )
      : new ScoreHeap(entities.slice(), scores.slice());
    while (heap.size > 0) yield { entity: heap.pop(), score: heap.score, fallback: false };

    const isScored = new Uint8Array(this.graph.count);
    for (const entity of entities) isScored[entity] = 1;
    for (const entity of this.fallbacks(only)) {
      if (!isScored[entity]) yield { entity, score: this.fallbackScore(entity), fallback: true };
    }
  }

  explain(entities: readonly number[]): Contribution[][] {
    const { scoring } = this;
    const scores = new Map(
      entities.map((entity) => [entity, scoring.scores[scoring.entities.indexOf(entity)] ?? 0]),
    );
    const scored = [...scores.keys()].filter((entity) => scores.get(entity)! > 0);
    const explained = this.scoring.explain(
      scored,
      scored.map((entity) => scores.get(entity)!),
    );
    const byEntity = new Map(
      scored.map((entity, at) => [entity, explained[at].sort((a, b) => b.amount - a.amount)]),
    );
    return entities.map(
      (entity) =>
        byEntity.get(entity) ?? [
          {
            seed: this.query.seeds[0]?.entity ?? entity,
            basis: "popularity",
            amount: this.fallbackScore(entity),
          },
        ],
    );
  }

  private *fallbacks(only: ReadonlySet<number> | undefined): Generator<number> {
    const { graph, query } = this;
    const { shunned } = this.scoring;
    const order = (a: number, b: number): number => this.fallbackScore(b) - this.fallbackScore(a) || a - b;
    if (only) return yield* [...only].filter((entity) => graph.kind(entity) === query.kind).sort(order);
    // These are not where the build's order of popularity has them, so they are merged in.
    const moved = [...new Set([...graph.provisionalOfKind(query.kind), ...(shunned ?? [])])].sort(order);
    let next = 0;
    for (const entity of this.popularity.order(query.kind)) {
      if (shunned?.has(entity)) continue;
      while (next < moved.length && order(moved[next], entity) < 0) yield moved[next++];
      yield entity;
    }
    yield* moved.slice(next);
  }

  private fallbackScore(entity: number): number {
    if (this.scoring.shunned?.has(entity)) return 0;
    this.fallbackCeiling ??= FALLBACK_SHARE * this.scoring.scores.reduce((a, b) => Math.min(a, b), 1);
    return this.fallbackCeiling * (1 - 1 / (2 + this.popularity.log(this.graph, entity)));
  }
}

/** Callers explain what they have just ranked, so the last query's scores are kept for that. */
export function recommenderFrom(scorer: Scorer, popularity: Popularity): Recommender {
  let last: RankedList | undefined;
  const listFor = (graph: Graph, query: RankQuery): RankedList => {
    if (last?.answers(graph, query)) return last;
    const seeds = query.seeds.map((seed) => ({ ...seed }));
    return (last = new RankedList(
      graph,
      { seeds, kind: query.kind, adventure: query.adventure },
      popularity,
      scorer,
    ));
  };
  return {
    rank: (graph, query) => {
      const list = listFor(graph, query);
      return { [Symbol.iterator]: () => list.items(query.only && new Set(query.only)) };
    },
    explain: (graph, query, entities) => listFor(graph, query).explain(entities),
  };
}
