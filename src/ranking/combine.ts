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
import { weighByFreshness } from "./signals/freshness.js";
import { weighByGenre } from "./signals/kinship.js";
import { enforceQuotas, type Quota } from "./signals/quotas.js";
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
 * score = (√evidence + √closeness)² × kinship × freshness, damped by dislikes.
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
    const closeness = sources.vectors && this.castCloseness(graph, kind, placed, routes.backedSeeds, tally);
    for (const [merged, survivor] of graph.merges())
      if (graph.kind(merged) === kind) tally.add(survivor, tally.values[merged]);

    // A history names its own styles, and spreads over many stations by itself.
    const areFew = liked.length <= LIMITS.fewSeeds;
    if (areFew && sources.evidence) weighByGenre(graph, liked, parameters.kinship * routes.doubt, tally);
    weighByFreshness(graph, tables.freshness, liked, kind, tally);
    if (familiarity(query) !== 0) {
      const fame = this.popularity.factor(graph, query);
      for (const entity of tally.touched.subarray(0, tally.size)) tally.values[entity] *= fame(entity);
    }

    // A history of tracks may lead to more by its artists, but one track asks for others like it.
    const ownArtists = liked.flatMap(({ entity }) => (areFew ? graph.artistsOf(entity) : entity));
    const ownTracks = new Set(kind === "Track" ? ownArtists.flatMap((artist) => graph.tracksBy(artist)) : []);
    const own = { share: parameters.ownShare, floor: 0 };
    const rowOf = areFew && routes.quotas.size > 0 ? evidence.strongestRows() : undefined;
    const tasteOf = tasteQuotas(graph, placed, parameters);
    const enforce = (quotaOf: (entity: number) => Quota | undefined): void => {
      if (!tasteOf || !areFew || ownTracks.size === 0) return enforceQuotas(tally, quotaOf);
      // Each seed's places are filled from its own part of the list, so that is where the quotas must hold.
      for (const taste of new Set(placed.map(({ entity }) => tasteOf(entity))))
        enforceQuotas(tally, quotaOf, (entity) => tasteOf(entity) === taste);
    };
    if (rowOf || ownTracks.size > 0)
      enforce((entity) => (ownTracks.has(entity) ? own : routes.quotas.get(rowOf?.(entity) ?? -1)));
    if (tasteOf) enforceQuotas(tally, tasteOf);
    // An added vote aims at a place in the list as it is served. A whole new album still has to wait its turn.
    evidence.castAdded(tally, parameters.addedPlace, Math.hypot(...liked.map(({ weight }) => weight)));
    if (routes.added.some(({ entity }) => ownTracks.has(entity)))
      enforce((entity) => (ownTracks.has(entity) ? own : undefined));
    return {
      ...tally.copy(),
      explain: (wanted, scores) =>
        evidence
          .contributions(wanted)
          .map((parts, at) => scaledTo([...parts, ...(closeness ? closeness(wanted[at]) : [])], scores[at])),
    };
  }

  /** Adds the closeness votes to the evidence in `tally`. Returns what explains them, if any seed has a point. */
  private castCloseness(
    graph: Graph,
    kind: RankedKind,
    seeds: readonly Seed[],
    backed: ReadonlySet<number>,
    tally: Tally,
  ): ReturnType<Closeness["cast"]> | undefined {
    if (seeds.length === 0) return undefined;
    const { closenessVote, closenessFalloff } = this.parameters;
    // A point that no play has placed is a guess, so it votes only if there is no better one.
    const trusted = seeds.filter(({ entity }) => backed.has(entity));
    const voters = (trusted.length > 0 ? trusted : seeds).map(({ entity, weight }) => ({
      entity,
      // The more that is known of a seed, the less it leans on its neighbours.
      weight: weight * closenessVote * Math.exp(-closenessFalloff * this.popularity.log(graph, entity)),
    }));
    const suggested = suggestions(graph, kind, voters, tally);
    // Evidence knows a track's artist and closeness knows the track, so they confirm each other. Of artists they say
    // the same, and are only added.
    return this.closenessOf(graph, kind).cast(graph, voters, suggested, (entity, vote) =>
      tally.add(entity, kind === "Track" ? vote + 2 * Math.sqrt(vote * tally.values[entity]) : vote),
    );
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
