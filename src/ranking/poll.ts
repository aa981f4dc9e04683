import { cached } from "../core/cached.js";
import type { Graph } from "../graph/graph.js";
import { CHANNELS, type EvidenceTables, type RankedKind, type RankerWeights } from "../core/ranker-model.js";
import { isLinked } from "../graph/links.js";
import { distancesFrom } from "../graph/space.js";
import type { Contribution, Seed } from "./recommender.js";
import { standInOf, closenessVotes } from "./signals/closeness.js";
import { ballotsOf, castBallots, type Ballot } from "./signals/ballots.js";
import { rowLength } from "./signals/vote-rows.js";
import { Tally } from "../math/tally.js";

export interface PollTerms {
  graph: Graph;
  tables: EvidenceTables;
  weights: RankerWeights;
  kind: RankedKind;
}

/** No validation can judge an editor's link or a new release, so its vote is set to match the one at this place. */
const DIRECT_PLACE = 4;

function wantedTally(): Tally {
  return new Tally();
}

/** The votes of seeds that all have one sign. Every amount is positive. */
export class Poll {
  readonly ballots: Ballot[];
  /** The seeds whose points mean something: an entity with neither plays nor a genre is placed at random. */
  readonly placed: Seed[];
  private directWeight = 0;
  private shortlist: readonly number[] = [];
  /** From each seed's stand-in to the shortlist. */
  private distances?: Float64Array[];
  private closeness = new Map<number, Float64Array>();

  constructor(
    private readonly terms: PollTerms,
    private readonly seeds: readonly Seed[],
  ) {
    const { graph, tables, weights, kind } = terms;
    const usesEvidence = CHANNELS.some((channel) => weights[channel] > 0);
    this.ballots = usesEvidence ? ballotsOf(graph, tables, seeds, kind) : [];
    const isPlaced = (point: number): boolean =>
      graph.isProvisional(point) ||
      tables.audience[point] > 0 ||
      rowLength(tables.genres, point) + rowLength(tables.rosters.Artist, point) > 0;
    this.placed =
      weights.closeness > 0 ? seeds.filter(({ entity }) => isPlaced(standInOf(graph, entity))) : [];
  }

  /** Adds the evidence. That for a merged entity goes to its survivor too. */
  castEvidence(tally: Tally): Tally {
    const { graph, kind } = this.terms;
    this.directWeight = 0;
    castBallots(tally.reset(graph.count), this.ballots, (ballot) => this.weightOf(ballot));
    const direct = this.ballots.filter(({ channel }) => channel === "direct");
    if (direct.length > 0) {
      const rival = tally.best(DIRECT_PLACE).at(-1);
      const seedsLength = Math.sqrt(this.seeds.reduce((sum, { weight }) => sum + weight ** 2, 0));
      this.directWeight = rival === undefined ? 1 : tally.values[rival] / seedsLength;
      castBallots(tally, direct, (ballot) => this.weightOf(ballot));
    }
    for (const [merged, survivor] of graph.merges()) {
      if (graph.kind(merged) === kind) tally.add(survivor, tally.values[merged]);
    }
    return tally;
  }

  /** Adds the closeness votes, which each seed spreads over `shortlist`. A poll has one shortlist. */
  castCloseness(
    tally: Tally,
    shortlist: readonly number[],
    { closeness, sharpness }: Pick<RankerWeights, "closeness" | "sharpness"> = this.terms.weights,
  ): void {
    const { graph } = this.terms;
    this.shortlist = shortlist;
    const standIns = [...new Set(this.placed.map(({ entity }) => standInOf(graph, entity)))];
    this.distances ??= standIns.map((standIn) => distancesFrom(graph, standIn, shortlist));
    this.closeness = new Map(
      closenessVotes(this.distances, sharpness).map((votes, at) => [standIns[at], votes]),
    );
    for (const { entity, weight } of this.placed) {
      const votes = this.closeness.get(standInOf(graph, entity))!;
      const scale = Math.abs(weight) * closeness;
      for (let at = 0; at < votes.length; at++) tally.add(shortlist[at], scale * votes[at]);
    }
  }

  /** For each of `entities`, each seed's evidence, under its strongest route, and each seed's closeness. */
  contributions(entities: readonly number[]): Contribution[][] {
    const { graph, weights } = this.terms;
    const found = this.evidenceFor(entities).map((bySeed, at) =>
      [...bySeed].map(([seed, { amount, via }]): Contribution => {
        if (isLinked(graph, seed, entities[at])) return { seed, basis: "link", amount };
        return via === undefined ? { seed, basis: "evidence", amount } : { seed, basis: "path", via, amount };
      }),
    );
    entities.forEach((entity, at) => {
      const place = this.shortlist.indexOf(entity);
      if (place < 0) return;
      for (const { entity: seed, weight } of this.placed) {
        const vote = this.closeness.get(standInOf(graph, seed))![place];
        found[at].push({ seed, basis: "closeness", amount: Math.abs(weight) * weights.closeness * vote });
      }
    });
    return found;
  }

  private evidenceFor(
    entities: readonly number[],
  ): Map<number, { amount: number; via: number | undefined }>[] {
    const { graph } = this.terms;
    const found = entities.map(
      () => new Map<number, { amount: number; strongest: number; via: number | undefined }>(),
    );
    const wanted = graph.asBuilt.once(wantedTally).reset(graph.count);
    const slotsOf = new Map<number, number[]>();
    entities.forEach((entity, slot) => {
      for (const member of graph.members(entity)) {
        wanted.add(member, 1);
        cached(slotsOf, member, () => []).push(slot);
      }
    });
    const isWanted = wanted.values;
    for (const ballot of this.ballots) {
      const { seed, via, votes, row, depth } = ballot;
      const { offsets, items, strengths } = votes;
      const end = Math.min(offsets[row + 1], offsets[row] + depth);
      for (let at = offsets[row]; at < end; at++) {
        if (isWanted[items[at]] === 0) continue;
        const amount = this.weightOf(ballot) * strengths[at];
        for (const slot of slotsOf.get(items[at])!) {
          const sum = cached(found[slot], seed, () => ({ amount: 0, strongest: 0, via }));
          sum.amount += amount;
          if (amount > sum.strongest) [sum.strongest, sum.via] = [amount, via];
        }
      }
    }
    return found;
  }

  private weightOf({ channel, weight }: Ballot): number {
    return weight * (channel === "direct" ? this.directWeight : this.terms.weights[channel]);
  }
}
