import { cached } from "../core/cached.js";
import type { Kind } from "../core/kinds.js";
import { isBlocked } from "./blocks.js";
import type { Graph } from "./graph.js";
import type { Steer } from "./overlay.js";

export type { Steer };

type How = "pin" | "promotion";

/** The steers of one seed, or of every list, on entities of one kind that are not blocked. */
interface SteerTable {
  newestFirst: Steer[];
  /** The same, by the place or factor that they ask for. */
  byValue: Map<number, Steer[]>;
  highestValue: number;
}

function steerTables(): Map<Steer[], Map<Kind, SteerTable>> {
  return new Map();
}

function tablesOf(graph: Graph, steers: Steer[]): Map<Kind, SteerTable> {
  return cached(graph.once(steerTables), steers, () => {
    const byKind = new Map<Kind, SteerTable>();
    for (const steer of steers.toReversed()) {
      if (isBlocked(graph, steer.entity)) continue;
      const table = cached(byKind, graph.kind(steer.entity), () => ({
        newestFirst: [],
        byValue: new Map(),
        highestValue: 0,
      }));
      table.newestFirst.push(steer);
      cached(table.byValue, steer.value, () => []).push(steer);
      table.highestValue = Math.max(table.highestValue, steer.value);
    }
    return byKind;
  });
}

function newestFirst(a: Steer, b: Steer): number {
  return b.order - a.order;
}

/**
 * The pins or promotions on one list. Of several on one item, only the newest counts. It reads only those that it is
 * asked about, so a list takes no longer for the thousands that it never reaches.
 */
export class ListSteers {
  /** The furthest place, or the largest factor, that any asks for. 0 if there are none. */
  readonly highestValue: number;
  private readonly tables: SteerTable[];
  private readonly seeds: ReadonlySet<number | null>;

  constructor(
    private readonly graph: Graph,
    private readonly how: How,
    kind: Kind,
    seeds: readonly number[],
  ) {
    const { bySeed } = graph.overlay.steers[how];
    this.seeds = new Set(bySeed.size === 0 ? [] : [null, ...seeds].filter((seed) => bySeed.has(seed)));
    this.tables = [...this.seeds].flatMap((seed) => tablesOf(graph, bySeed.get(seed)!).get(kind) ?? []);
    this.highestValue = this.tables.reduce((most, table) => Math.max(most, table.highestValue), 0);
  }

  on(entity: number): Steer | undefined {
    if (this.tables.length === 0) return undefined;
    const steers = this.graph.overlay.steers[this.how].byEntity.get(entity);
    const newest = steers?.findLast(({ seed }) => this.seeds.has(seed));
    return newest && !isBlocked(this.graph, entity) ? newest : undefined;
  }

  /** The newest `limit`, newest first. */
  newest(limit: number): Steer[] {
    const steers = this.tables.flatMap((table) => table.newestFirst.slice(0, limit));
    return steers
      .sort(newestFirst)
      .slice(0, limit)
      .filter((steer) => this.on(steer.entity) === steer);
  }

  /** Those that ask for one place or factor, newest first. */
  *asking(value: number): Generator<Steer, undefined> {
    const lists = this.tables.map(({ byValue }) => byValue.get(value)).filter((list) => list !== undefined);
    for (const steer of lists.length === 1 ? lists[0] : lists.flat().sort(newestFirst))
      if (this.on(steer.entity) === steer) yield steer;
  }
}

/** The pins or promotions on a list with these seeds, blocked ones too, newest first. Of several on one item, only the newest counts. */
export function steersOf(graph: Graph, how: How, seeds: readonly number[]): Steer[] {
  const { bySeed } = graph.overlay.steers[how];
  const seen = new Set<number>();
  return [null, ...seeds]
    .flatMap((seed) => bySeed.get(seed) ?? [])
    .sort(newestFirst)
    .filter(({ entity }) => !seen.has(entity) && seen.add(entity));
}

/** The seeds that have pins of their own, and first those with one that asks for `place`. */
export function seedsWithPins(graph: Graph, place: number): number[] {
  const { bySeed } = graph.overlay.steers.pin;
  const seeds = [...bySeed.keys()].filter((seed) => seed !== null);
  const asking = seeds.filter((seed) => bySeed.get(seed)!.some(({ value }) => value === place));
  return [...new Set([...asking, ...seeds])];
}

/**
 * The value of the pin or promotion that `entity` has in the lists of `seed`, or undefined for none. For null, that in
 * a list with no seed, and then in the lists of each seed that has pins or promotions of its own.
 */
export function steerValues(
  graph: Graph,
  how: How,
  entity: number,
  seed: number | null,
): (number | undefined)[] {
  const { bySeed, byEntity } = graph.overlay.steers[how];
  const steers = byEntity.get(entity);
  return (seed === null ? [null, ...bySeed.keys()] : [seed]).map(
    (each) => steers?.findLast((steer) => steer.seed === null || steer.seed === each)?.value,
  );
}
