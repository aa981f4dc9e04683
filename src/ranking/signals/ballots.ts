import { cached } from "../../core/cached.js";
import type { Graph } from "../../graph/graph.js";
import type { Channel, EvidenceTables, RankedKind, VoteRows } from "../../core/ranker-model.js";
import { addedLinks, formerMembers } from "../../graph/links.js";
import type { Seed } from "../recommender.js";
import type { Tally } from "../../math/tally.js";
import { amendedRoster, voteOf } from "./added-votes.js";
import { ROSTER_LENGTH } from "./airplay.js";
import { castRow, eachVote, rowLength, singleRow } from "./vote-rows.js";

/** One row of votes, cast on behalf of one seed. */
export interface Ballot {
  seed: number;
  /** A `direct` ballot comes from an added link, a new release or a dislike, and not from the logs. */
  channel: Channel | "direct";
  votes: VoteRows;
  row: number;
  /** Positive, for a negative seed too. */
  weight: number;
  /** The most votes of the row that count. */
  depth: number;
  /** The station, genre or artist through which it leads. */
  via: number | undefined;
}

const TRACKS_PER_RELATED_ARTIST = 8;
/** With many seeds, station rosters are cut short so that a query reads about this many of their votes. */
const ROSTER_BUDGET = 60_000;
const MIN_ROSTER_DEPTH = 32;

/** Follows every route from the seeds to the rows that vote for entities of one kind. */
class BallotBox {
  readonly ballots: Ballot[] = [];
  private seed = 0;

  constructor(
    private readonly graph: Graph,
    private readonly tables: EvidenceTables,
    private readonly kind: RankedKind,
  ) {}

  addSeed({ entity, weight }: Seed): void {
    this.seed = entity;
    this.follow(entity, Math.abs(weight));
    if (weight < 0) this.addWholeCatalogue(entity, -weight);
  }

  private follow(entity: number, weight: number): void {
    const { graph } = this;
    const kind = graph.kind(entity);
    for (const member of graph.members(entity)) {
      if (kind === "Track") this.followTrack(member, weight);
      else if (kind === "Artist") this.followArtist(member, weight);
      else this.addRoster("roster", member, weight);
    }
    this.followAdditions(entity, weight);
    if (kind !== "Track") return;
    const performers = graph.performers(entity);
    for (const artist of performers) this.follow(artist, weight / performers.length);
  }

  private followTrack(track: number, weight: number): void {
    if (this.kind === "Track") this.add("trackListeners", this.tables.coListened.Track, track, weight);
    eachVote(this.tables.stations, track, (station, share) =>
      this.addRoster("trackAirplay", station, weight * share),
    );
  }

  private followArtist(artist: number, weight: number): void {
    const { coListened, stations, related, genres, ownTracks, rosters } = this.tables;
    const before = this.ballots.length;
    this.add("artistListeners", coListened[this.kind], artist, weight);
    this.add("roster", rosters[this.kind], artist, weight);
    eachVote(stations, artist, (station, share) => this.addRoster("artistAirplay", station, weight * share));
    // An artist that nobody has played has only its genres to go by, so they count as if they were the seeds.
    const genreChannel = this.ballots.length === before ? "roster" : "genre";
    eachVote(genres, artist, (genre, share) => {
      if (!formerMembers(this.graph, genre)?.has(artist)) this.addRoster(genreChannel, genre, weight * share);
    });
    if (this.kind !== "Track") return;
    this.add("ownTracks", ownTracks, artist, weight);
    eachVote(related, artist, (other, share) =>
      this.add("relatedArtists", ownTracks, other, weight * share, TRACKS_PER_RELATED_ARTIST),
    );
  }

  private followAdditions(entity: number, weight: number): void {
    const { graph, tables, kind } = this;
    const isTrack = graph.kind(entity) === "Track";
    const parents = addedLinks(graph, entity, "parents");
    for (const link of parents) {
      const { parent } = link;
      const share = (weight * voteOf(link)) / parents.length;
      if (graph.kind(parent) === "Genre") this.addRoster("genre", parent, share);
      else if (graph.kind(parent) === "Station")
        this.addRoster(isTrack ? "trackAirplay" : "artistAirplay", parent, share);
      // A provisional entity has no evidence of its own, so it borrows that of the artists who feature it.
      else if (graph.isProvisional(entity)) this.followArtist(parent, share);
    }
    const children = new Map(graph.addedTracksBy(entity).map((track) => [track, 1]));
    for (const link of addedLinks(graph, entity, "children")) children.set(link.child, voteOf(link));
    for (const [child, vote] of children) {
      if (graph.kind(child) === "Station") this.addRoster("roster", child, weight * vote);
      // A group's roster has its added members already.
      else if (graph.kind(child) === kind && graph.kind(entity) === "Artist")
        this.addList([child], weight * vote, entity);
      else if (graph.kind(child) === "Artist" && kind === "Track")
        this.add("direct", tables.ownTracks, child, weight * vote, TRACKS_PER_RELATED_ARTIST);
    }
  }

  /** Steering away from an entity must reach the entity itself and, for an artist, even its least known tracks. */
  private addWholeCatalogue(entity: number, weight: number): void {
    if (this.graph.kind(entity) === this.kind) this.addList([entity], weight, entity);
    else if (this.graph.kind(entity) === "Artist") this.addList(this.graph.tracksBy(entity), weight, entity);
  }

  private addList(entities: readonly number[], weight: number, owner: number): void {
    const votes = singleRow(entities.map((entity) => ({ entity, strength: 1 })));
    this.add("direct", votes, 0, weight, Infinity, owner);
  }

  private addRoster(channel: Channel, group: number, weight: number): void {
    const rosters = this.tables.rosters[this.kind];
    const amended = amendedRoster(this.graph, rosters, group, this.kind);
    if (amended) this.add(channel, amended, 0, weight, Infinity, group);
    else this.add(channel, rosters, group, weight, ROSTER_LENGTH);
  }

  private add(
    channel: Ballot["channel"],
    votes: VoteRows,
    row: number,
    weight: number,
    depth = Infinity,
    owner = row,
  ): void {
    if (rowLength(votes, row) === 0) return;
    const via = this.graph.survivor(owner);
    this.ballots.push({
      seed: this.seed,
      channel,
      votes,
      row,
      weight,
      depth,
      via: via === this.seed ? undefined : via,
    });
  }
}

export function ballotsOf(
  graph: Graph,
  tables: EvidenceTables,
  seeds: readonly Seed[],
  kind: RankedKind,
): Ballot[] {
  const box = new BallotBox(graph, tables, kind);
  for (const seed of seeds) box.addSeed(seed);
  const shared = box.ballots.filter(({ depth }) => depth === ROSTER_LENGTH);
  const affordable = Math.floor(ROSTER_BUDGET / new Set(shared.map(({ row }) => row)).size);
  for (const ballot of shared) ballot.depth = Math.min(ROSTER_LENGTH, Math.max(MIN_ROSTER_DEPTH, affordable));
  return box.ballots;
}

/** Adds the ballots to `tally`, each times `weightOf` it. A row that several seeds share is read once. */
export function castBallots(
  tally: Tally,
  ballots: readonly Ballot[],
  weightOf: (ballot: Ballot) => number,
): void {
  const byTable = new Map<VoteRows, Map<number, { ballot: Ballot; weight: number }>>();
  for (const ballot of ballots) {
    const weight = weightOf(ballot);
    if (weight === 0) continue;
    const rows = cached(byTable, ballot.votes, () => new Map());
    const key = ballot.row * (ROSTER_LENGTH + 2) + Math.min(ballot.depth, ROSTER_LENGTH + 1);
    cached(rows, key, () => ({ ballot, weight: 0 })).weight += weight;
  }
  for (const rows of byTable.values()) {
    for (const { ballot, weight } of rows.values())
      castRow(tally, ballot.votes, ballot.row, weight, ballot.depth);
  }
}
