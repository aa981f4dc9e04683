import { cached } from "../core/cached.js";
import type { RankedKind, RankerModel } from "../core/ranker-model.js";
import { isOrphan } from "../embedding/place-rest.js";
import type { Graph } from "../graph/graph.js";
import { Tally } from "../math/tally.js";
import { familiarity, type Popularity } from "./baselines/popularity.js";
import { LIMITS, type Parameters } from "./parameters.js";
import { scaledTo, type Scorer, type Scoring } from "./ranked-list.js";
import type { RankQuery, Seed } from "./recommender.js";
import { splitSeeds } from "./seeds.js";
import { Closeness, nearestToAny } from "./signals/closeness.js";
import { dampingBy } from "./signals/dislikes.js";
import { EvidenceVotes } from "./signals/evidence.js";
import { enforceQuotas } from "./signals/quotas.js";
import { Routes } from "./signals/routes.js";
import { tasteQuotas } from "./signals/tastes.js";

/** Which of the two sources a model uses. */
export interface Sources {
  evidence: boolean;
  vectors: boolean;
}

/** A tally is as long as the build, so all queries share one. */
function sharedTally(): Tally {
  return new Tally();
}

/**
 * The one ranker, for serving and for validation:
 * score = Σ over seeds of weight × (evidence votes + closeness vote) × freshness, damped by dislikes.
 */
export class Combination {
  private readonly closeness = new Map<RankedKind, Closeness>();

  constructor(
    private readonly model: Pick<RankerModel, "tables" | "sharpness">,
    private readonly popularity: Popularity,
    private readonly parameters: Parameters,
  ) {}

  scorer(sources: Sources): Scorer {
    return (graph, query) => {
      const { liked, disliked } = splitSeeds(graph, query.seeds);
      const scoring = this.score(graph, query, liked, sources);
      const damping =
        disliked.length > 0 ? dampingBy(graph, liked, disliked, this.parameters.dislikeReach) : undefined;
      return { ...scoring, damping };
    };
  }

  /** The share of the liked seeds' weight that rests on their own plays, or on those of their artists. */
  confidence(graph: Graph, { seeds, kind }: RankQuery): number {
    return new Routes(graph, this.model.tables, this.parameters, kind, splitSeeds(graph, seeds).liked)
      .confidence;
  }

  private score(graph: Graph, query: RankQuery, liked: readonly Seed[], sources: Sources): Scoring {
    const { kind } = query;
    const { tables } = this.model;
    // The familiar end of the dial doubles the vote for the seeds' own artists, and the other end takes it away.
    const parameters = { ...this.parameters, ownVote: this.parameters.ownVote * (1 + familiarity(query)) };
    const tally = graph.asBuilt.once(sharedTally).reset(graph.count);
    const routes = new Routes(graph, tables, parameters, kind, liked);
    const evidence = new EvidenceVotes(
      graph,
      sources.evidence ? routes : { routes: [], added: routes.added },
      Math.min(LIMITS.votesRead[kind], LIMITS.votesPerSeed * liked.length),
    );
    evidence.cast(tally);

    const placed = liked.filter(({ entity }) => !isOrphan(graph.vector(entity)));
    const voters = placed.map(({ entity, weight }) => {
      // The more that is known of a seed, the less it leans on its neighbours.
      const falloff = sources.evidence
        ? Math.exp(-parameters.closenessFalloff * this.popularity.log(graph, entity))
        : 1;
      return { entity, weight: weight * parameters.closenessVote * falloff };
    });
    const closeness =
      sources.vectors &&
      voters.length > 0 &&
      this.closenessOf(graph, kind).cast(graph, voters, suggestions(graph, kind, voters, tally), tally);
    for (const [merged, survivor] of graph.merges())
      if (graph.kind(merged) === kind) tally.add(survivor, tally.values[merged]);

    this.weighByTime(graph, query, liked, tally);
    evidence.castAdded(tally, parameters.addedPlace, Math.hypot(...liked.map(({ weight }) => weight)));
    const ownTracks = new Set(kind === "Track" ? liked.flatMap(({ entity }) => graph.tracksBy(entity)) : []);
    const own = { share: parameters.ownShare, floor: 0 };
    // A history spreads over many stations by itself.
    const rowOf =
      liked.length <= LIMITS.fewSeeds && routes.quotas.size > 0 ? evidence.strongestRows() : undefined;
    if (rowOf || ownTracks.size > 0)
      enforceQuotas(tally, (entity) =>
        ownTracks.has(entity) ? own : routes.quotas.get(rowOf?.(entity) ?? -1),
      );
    const tasteOf = tasteQuotas(graph, placed, parameters);
    if (tasteOf) enforceQuotas(tally, tasteOf);
    return {
      ...tally.copy(),
      explain: (wanted, scores) =>
        evidence
          .contributions(wanted)
          .map((parts, at) => scaledTo([...parts, ...(closeness ? closeness(wanted[at]) : [])], scores[at])),
    };
  }

  /** Multiplies each entity's votes by its freshness, and by its fame if the adventure dial is turned. */
  private weighByTime(
    graph: Graph,
    query: RankQuery,
    liked: readonly Seed[],
    { touched, values, size }: Tally,
  ): void {
    const { freshness } = this.model.tables;
    const fame = this.popularity.factor(graph, query);
    // Someone who asks for a track or station that has faded, such as a Christmas song, wants others of its season.
    const isSeasonal = (entity: number): boolean =>
      entity < freshness.length && ["Track", "Station"].includes(graph.kind(entity));
    const heed = liked.reduce(
      (most, { entity }) => Math.max(most, isSeasonal(entity) ? Math.min(1, 2 * freshness[entity]) : 1),
      0,
    );
    const [isTrack, isTurned] = [query.kind === "Track", familiarity(query) !== 0];
    for (let at = 0; at < size; at++) {
      const entity = touched[at];
      const ratio = entity < freshness.length ? freshness[entity] : 1;
      // Votes grow with the root of plays. A track's fall counts in full, and an artist's rise is her new tracks'.
      let factor = Math.sqrt(ratio);
      if (isTrack ? ratio < 1 : ratio > 1) factor = isTrack ? ratio : 1;
      if (heed < 1) factor **= heed;
      values[entity] *= isTurned ? factor * fame(entity) : factor;
    }
  }

  private closenessOf({ asBuilt }: Graph, kind: RankedKind): Closeness {
    const softened = this.model.sharpness * (kind === "Artist" ? this.parameters.artistSoftening : 1);
    const sharpness = Math.max(1, Math.round(2 * softened) / 2);
    return cached(this.closeness, kind, () => new Closeness(asBuilt, this.popularity, kind, sharpness));
  }
}

/** What may be close to the seeds without being well known: the best by evidence, the nearest, and new entities. */
function* suggestions(
  graph: Graph,
  kind: RankedKind,
  seeds: readonly Seed[],
  evidence: Tally,
): Generator<number> {
  const best = evidence.best(LIMITS.shortlist / 2);
  yield* best;
  if (best.length < LIMITS.shortlist / 2) yield* nearestToAny(graph, seeds, kind, LIMITS.shortlist / 2);
  yield* graph.provisionalOfKind(kind);
}
