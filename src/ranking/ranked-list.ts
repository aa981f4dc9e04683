import { bisect } from "../core/bisect.js";
import { HorotoneError } from "../core/errors.js";
import type { Graph } from "../graph/graph.js";
import { bestFirst } from "../math/top-k.js";
import type { Contribution, RankQuery, Recommender, Scored, Seed } from "./recommender.js";
import { ScoreHeap } from "../math/score-heap.js";
import type { Popularity } from "./baselines/popularity.js";
import { LEAST_KEPT, type Damping } from "./signals/dislikes.js";

/** What a model says of one query. It owns its arrays. */
export interface Scoring {
  /** The entities that something ties to the seeds, each once, in any order. */
  entities: Uint32Array;
  /** Positive. */
  scores: Float64Array;
  /** What dislikes leave of each score, a fallback's too. It is asked only about the entities that are read. */
  damping?: Damping;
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
/** Bounds the time for which one list with dislikes can hold up a server. */
const MAX_DAMPING_WORK = 20_000_000;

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
    const { damping } = this.scoring;
    if (!damping) return yield* this.undamped(only);
    // Damping only lowers a score, so an item waits until the undamped scores have fallen below its own. Worst first.
    const waiting: Scored[] = [];
    const removed: number[] = [];
    // Measuring an item against a dislike takes about five times as long as against a like.
    const workPerItem = this.query.seeds.reduce((sum, { weight }) => sum + (weight < 0 ? 5 : 1), 0);
    let work = 0;
    for (const item of this.undamped(only)) {
      if ((work += workPerItem) > MAX_DAMPING_WORK) {
        const message =
          "This list measures too many items against its seeds. Give fewer dislikes or looser rules.";
        throw new HorotoneError("QUERY_TOO_COSTLY", message);
      }
      while (waiting.length > 0 && bestFirst(waiting.at(-1)!, item) < 0) yield waiting.pop()!;
      const damped = { ...item, score: item.score * damping(item.entity).kept };
      if (damped.score === 0) removed.push(item.entity);
      else
        waiting.splice(
          bisect(0, waiting.length, (at) => bestFirst(waiting[at], damped) < 0),
          0,
          damped,
        );
    }
    yield* waiting.reverse();
    for (const entity of removed.sort((a, b) => a - b)) yield { entity, score: 0, fallback: true };
  }

  explain(entities: readonly number[]): Contribution[][] {
    const { scoring } = this;
    const scores = new Map(
      entities.map((entity) => [entity, scoring.scores[scoring.entities.indexOf(entity)] ?? 0]),
    );
    const scored = [...scores.keys()].filter((entity) => scores.get(entity)! > 0);
    const explained = scoring.explain(
      scored,
      scored.map((entity) => scores.get(entity)!),
    );
    const byEntity = new Map(
      scored.map((entity, at) => [entity, explained[at].sort((a, b) => b.amount - a.amount)]),
    );
    return entities.map((entity) => {
      const { kept, seed } = scoring.damping?.(entity) ?? { kept: 1, seed: entity };
      const parts = byEntity.get(entity);
      if (!parts)
        return [
          {
            seed: this.query.seeds[0]?.entity ?? entity,
            basis: "popularity",
            amount: kept * this.fallbackScore(entity),
          },
        ];
      return kept < 1
        ? [...parts, { seed, basis: "closeness", amount: (kept - 1) * scores.get(entity)! }]
        : parts;
    });
  }

  private *undamped(only: ReadonlySet<number> | undefined): Generator<Scored> {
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

  private *fallbacks(only: ReadonlySet<number> | undefined): Generator<number> {
    const { graph, query } = this;
    const order = (a: number, b: number): number => this.fallbackScore(b) - this.fallbackScore(a) || a - b;
    if (only) return yield* [...only].filter((entity) => graph.kind(entity) === query.kind).sort(order);
    // The build's order of popularity lacks these, so they are merged in.
    const added = graph.provisionalOfKind(query.kind).sort(order);
    let next = 0;
    for (const entity of this.popularity.order(query.kind)) {
      while (next < added.length && order(added[next], entity) < 0) yield added[next++];
      yield entity;
    }
    yield* added.slice(next);
  }

  private fallbackScore(entity: number): number {
    const { scores, damping } = this.scoring;
    this.fallbackCeiling ??=
      FALLBACK_SHARE *
      (damping && scores.length > 0 ? LEAST_KEPT : 1) *
      scores.reduce((a, b) => Math.min(a, b), 1);
    return this.fallbackCeiling * (1 - 1 / (2 + this.popularity.log(this.graph, entity)));
  }
}

/** Callers explain what they have just ranked, so the last query's scores are kept for that. */
export function recommenderFrom(scorer: Scorer, popularity: Popularity): Omit<Recommender, "confidence"> {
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
