import { cached } from "../../core/cached.js";
import type { VoteRows } from "../../core/ranker-model.js";
import type { Graph } from "../../graph/graph.js";
import { formerMembers, isLinked } from "../../graph/links.js";
import { Tally } from "../../math/tally.js";
import type { Contribution } from "../recommender.js";
import type { Route, Routes } from "./routes.js";

/** However many rows a query has, it reads this many votes of each. */
const MIN_DEPTH = 64;

function attribution({ count }: Graph): { strongest: Tally; rows: Uint32Array } {
  return { strongest: new Tally(), rows: new Uint32Array(count) };
}

/** The routes that lead to one row of one table, with the sum of their weights. */
interface SharedRow extends Omit<Route, "seed"> {
  routes: Route[];
}

/** The votes that the posteriors and the editors give for one query. */
export class EvidenceVotes {
  /** A row that several seeds share is read once. */
  private readonly shared: SharedRow[];
  private readonly depth: number;
  private addedAmounts: number[] = [];

  constructor(
    private readonly graph: Graph,
    private readonly found: Pick<Routes, "routes" | "added">,
    /** About how many votes it may read. */
    budget: number,
  ) {
    const byTable = new Map<VoteRows, Map<number, SharedRow>>();
    for (const route of found.routes) {
      const { votes, row } = route;
      const rows = cached(byTable, votes, () => new Map<number, SharedRow>());
      const shared = cached(rows, row, (): SharedRow => ({ votes, row, weight: 0, routes: [] }));
      shared.weight += route.weight;
      shared.routes.push(route);
    }
    this.shared = [...byTable.values()].flatMap((rows) => [...rows.values()]);
    const stations = this.shared.filter(({ row }) => graph.kind(row) !== "Artist").length;
    this.depth = Math.max(MIN_DEPTH, Math.floor(budget / stations));
  }

  cast(tally: Tally): void {
    for (const shared of this.shared) {
      const { items, strengths } = this.votesOf(shared);
      for (let at = 0; at < items.length; at++) tally.add(items[at], shared.weight * strengths[at]);
    }
  }

  /** The row that gave each entity its strongest vote. The answer holds until the next query of the build. */
  strongestRows(): (entity: number) => number | undefined {
    const { strongest, rows } = this.graph.asBuilt.once(attribution);
    const { values } = strongest.reset(this.graph.count);
    for (const shared of this.shared) {
      const { items, strengths } = this.votesOf(shared);
      for (let at = 0; at < items.length; at++) {
        const gain = shared.weight * strengths[at] - values[items[at]];
        if (gain > 0) rows[items[at]] = shared.row;
        strongest.add(items[at], gain);
      }
    }
    return (entity) => (values[entity] > 0 ? rows[entity] : undefined);
  }

  /**
   * Adds the votes that no data supports. One of strength ½ matches the score at `usualPlace`, one of strength 1 the
   * best score, and one of strength 0 the score at the square of that place.
   */
  castAdded(tally: Tally, usualPlace: number, seedsLength: number): void {
    if (this.found.added.length === 0) return;
    const best = tally.best(usualPlace ** 2 + 1).map((entity) => tally.values[entity] / seedsLength);
    const scoreAt = (index: number): number => best[Math.min(index, best.length - 1)] ?? 1;
    this.addedAmounts = this.found.added.map(({ entity, weight, strength }) => {
      const index = usualPlace ** (2 - 2 * strength) - 1;
      const [above, below] = [scoreAt(Math.floor(index)), scoreAt(Math.ceil(index))];
      const amount = weight * (above + (below - above) * (index % 1));
      tally.add(entity, amount);
      return amount;
    });
  }

  /** For each of `entities`, each seed's votes, under the route that gave the most. */
  contributions(entities: readonly number[]): Contribution[][] {
    const { graph } = this;
    const bySeed = new Map(
      entities.map((entity) => [
        entity,
        new Map<number, { amount: number; strongest: number; via: number }>(),
      ]),
    );
    const sumsOf = new Map(
      entities.flatMap((entity) => graph.members(entity).map((member) => [member, bySeed.get(entity)!])),
    );
    const add = (entity: number, seed: number, via: number, amount: number): void => {
      const sum = cached(sumsOf.get(entity)!, seed, () => ({ amount: 0, strongest: 0, via }));
      sum.amount += amount;
      if (amount > sum.strongest) Object.assign(sum, { strongest: amount, via });
    };
    for (const shared of this.shared) {
      const { items, strengths } = this.votesOf(shared);
      for (let at = 0; at < items.length; at++) {
        if (!sumsOf.has(items[at])) continue;
        for (const { seed, row, weight } of shared.routes)
          add(items[at], seed, graph.survivor(row), weight * strengths[at]);
      }
    }
    this.found.added.forEach(
      ({ seed, via, entity }, at) => sumsOf.has(entity) && add(entity, seed, via, this.addedAmounts[at]),
    );
    return entities.map((entity) =>
      Array.from(bySeed.get(entity)!, ([seed, { amount, via }]): Contribution => {
        if (isLinked(graph, seed, entity)) return { seed, basis: "link", amount };
        return via === seed ? { seed, basis: "evidence", amount } : { seed, basis: "path", via, amount };
      }),
    );
  }

  /** The part of a row that is read. A genre does not vote for an artist whom an editor has moved out of it, nor for her tracks. */
  private votesOf({ votes, row }: SharedRow): Omit<VoteRows, "offsets"> {
    const start = votes.offsets[row];
    const end = Math.min(votes.offsets[row + 1], start + this.depth);
    const [items, strengths] = [votes.items.subarray(start, end), votes.strengths.subarray(start, end)];
    const former = formerMembers(this.graph, row);
    if (!former) return { items, strengths };
    const stays = (_: number, at: number): boolean =>
      !this.graph.asBuilt.artistsOf(items[at]).some((artist) => former.has(artist));
    return { items: items.filter(stays), strengths: strengths.filter(stays) };
  }
}
