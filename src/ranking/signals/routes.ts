import { cached } from "../../core/cached.js";
import type { EvidenceTables, RankedKind, VoteRows } from "../../core/ranker-model.js";
import type { Graph } from "../../graph/graph.js";
import { genreNames } from "../../graph/groups.js";
import { addedLink, addedLinks } from "../../graph/links.js";
import { findByName } from "../../graph/lookup.js";
import type { Parameters } from "../parameters.js";
import type { Seed } from "../recommender.js";
import type { Quota } from "./quotas.js";
import { eachVote, rowLength, strengthsOf } from "./vote-rows.js";

/** One row of votes, cast on behalf of one seed. */
export interface Route {
  seed: number;
  votes: VoteRows;
  /** The station, genre or artist whose row it is. */
  row: number;
  weight: number;
}

/** A vote that comes from an editor's link or a new release, and not from the logs. */
export interface AddedVote {
  seed: number;
  via: number;
  entity: number;
  weight: number;
  /** From 0 to 1. */
  strength: number;
}

/** That of a link whose strength no editor chose. */
const USUAL_STRENGTH = 0.5;

function genresByArtist(): Map<number, number[]> {
  return new Map();
}

/** Those of the genres that the catalogue lists for an artist that are in the graph, as editors have left them. */
export function genresOf(graph: Graph, artist: number): number[] {
  return cached(graph.once(genresByArtist), artist, () => {
    const listed = genreNames(graph, artist).flatMap((name) => findByName(graph, "Genre", name) ?? []);
    const added = addedLinks(graph, artist, "parents").map(({ parent }) => parent);
    return [...new Set([...listed, ...added.filter((parent) => graph.kind(parent) === "Genre")])];
  });
}

/**
 * Follows seeds to the rows that vote for entities of one kind. A seed divides its vote among its sources by the
 * evidence that each has about it. The prior's part goes from a track to its artists, and from an artist to its genres.
 */
export class Routes {
  readonly routes: Route[] = [];
  readonly added: AddedVote[] = [];
  /** For each live station, the most places that it may fill: its share of a seed's evidence. */
  readonly quotas = new Map<number, Quota>();
  /** The share of the seeds' weight that rests on plays of the seeds or of their artists. */
  readonly confidence: number;
  /** How little the plays say of the seeds' style: the rest of the weight, cut by the share of the plays that are listeners'. */
  readonly doubt: number;
  /** The seeds that any plays support. */
  readonly backedSeeds = new Set<number>();
  private seed = 0;
  private listenersWeight = 0;

  constructor(
    private readonly graph: Graph,
    private readonly tables: EvidenceTables,
    private readonly parameters: Parameters,
    private readonly kind: RankedKind,
    seeds: readonly Seed[],
  ) {
    let [backed, total] = [0, 0];
    for (const { entity, weight } of seeds) {
      this.seed = entity;
      const part = this.follow(entity, weight);
      if (part > 0) this.backedSeeds.add(entity);
      backed += part;
      total += weight;
    }
    this.confidence = backed / (total || 1);
    this.doubt = (1 - this.confidence) * Math.max(0, 1 - this.listenersWeight / (backed || 1));
  }

  /** Returns the part of `weight` that plays support. */
  private follow(entity: number, weight: number): number {
    const kind = this.graph.kind(entity);
    return kind === "Track" || kind === "Artist"
      ? this.followItem(entity, weight)
      : this.followGroup(entity, weight);
  }

  private followGroup(group: number, weight: number): number {
    const { graph, parameters } = this;
    this.cast(group, weight);
    this.addLinksOf(group, weight);
    const plays = graph.members(group).reduce((all, member) => all + graph.plays(member), 0);
    return (weight * plays) / (plays + parameters.priorEvidence || 1);
  }

  private followItem(item: number, weight: number): number {
    const { graph, tables, kind } = this;
    const { priorEvidence, ownVote, genreVote, quotaFloor } = this.parameters;
    const members = graph.builtMembers(item);
    const stations: [station: number, spins: number][] = [];
    for (const member of members)
      eachVote(tables.stations, member, (station, spins) => stations.push([station, spins]));
    const withStation = members.filter((member) => rowLength(tables.votes[kind], member) > 0);
    const spins = stations.reduce((all, [, count]) => all + count, 0);
    const evidence = withStation.reduce((all, member) => all + tables.trials[member], spins);
    const each = weight / (evidence + priorEvidence || 1);

    for (const member of withStation) this.route(tables.votes[kind], member, each * tables.trials[member]);
    this.listenersWeight += each * (evidence - spins);
    const roots = stations.reduce((all, [, count]) => all + Math.sqrt(count), 0);
    for (const [station, count] of stations) {
      const vote = (each * spins * Math.sqrt(count)) / roots;
      this.cast(station, vote, [station]);
      this.addLinksOf(graph.survivor(station), vote);
      const quota = cached(this.quotas, station, () => ({ share: 0, floor: quotaFloor }));
      quota.share = Math.max(quota.share, count / (spins + priorEvidence));
    }
    const prior = weight - each * evidence;
    // One that was added since the build borrows the evidence of the stations and artists that it was placed by.
    const lenders = new Set(graph.performers(item));
    if (graph.isProvisional(item))
      for (const { parent } of addedLinks(graph, item, "parents"))
        if (!graph.isProvisional(parent) && graph.kind(parent) !== "Genre") lenders.add(parent);
    let backed = each * evidence;
    for (const lender of lenders) backed += this.follow(lender, prior / lenders.size);
    if (graph.kind(item) === "Track") return backed;

    const genres = genresOf(graph, item);
    for (const genre of genres) {
      this.cast(genre, (genreVote * prior) / genres.length);
      this.addLinksOf(genre, prior / genres.length);
    }
    if (kind === "Track") {
      for (const member of members) this.route(tables.ownTracks, member, ownVote * weight);
      for (const entity of graph.addedTracksBy(item))
        if (!addedLink(graph, item, entity))
          this.added.push({ seed: this.seed, via: item, entity, weight, strength: USUAL_STRENGTH });
    }
    this.addLinksOf(item, weight);
    return backed;
  }

  private cast(group: number, weight: number, members = this.graph.builtMembers(group)): void {
    for (const member of members) this.route(this.tables.votes[this.kind], member, weight);
  }

  private route(votes: VoteRows, row: number, weight: number): void {
    if (weight > 0 && rowLength(votes, row) > 0) this.routes.push({ seed: this.seed, votes, row, weight });
  }

  /** A link to an artist also votes for her tracks, and one to a station for what it plays. */
  private addLinksOf(parent: number, weight: number): void {
    const { graph, seed, kind } = this;
    for (const link of addedLinks(graph, parent, "children")) {
      const { child } = link;
      const vote = { seed, weight, strength: link.origin === "link" ? link.strength : USUAL_STRENGTH };
      if (graph.kind(child) === kind) this.added.push({ ...vote, via: parent, entity: child });
      else if (graph.kind(child) === "Station") this.cast(child, weight * vote.strength);
      else if (kind === "Track")
        for (const member of graph.builtMembers(child)) {
          const [strongest] = strengthsOf(this.tables.ownTracks, member);
          eachVote(this.tables.ownTracks, member, (entity, share) =>
            this.added.push({ ...vote, via: child, entity, weight: weight * (share / strongest) ** 2 }),
          );
        }
    }
  }
}
