import { HorotoneError } from "../core/errors.js";
import { isBlocked } from "./blocks.js";
import type { Graph } from "./graph.js";
import { LINK_KINDS, type Kind } from "../core/kinds.js";
import {
  leadsToBlocked,
  linkBetween,
  linkList,
  type Direction,
  type Link,
  type LinkFilter,
} from "./links.js";

export const MAX_HOPS = 6;
/** Bounds the time for which one walk can hold up a server. */
const MAX_WALKED_LINKS = 1_000_000;

/** An entity that a walk reached, in how few hops, and the best link by which it did. */
export interface Reached {
  entity: number;
  hops: number;
  link: Link;
}

/** For each kind that can lead to `target`, the fewest links that it takes, from 1. */
function hopsToKind(target: Kind, direction: Direction): Map<Kind, number> {
  const fewest = new Map<Kind, number>();
  const pending: [Kind, number][] = [[target, 0]];
  for (const [kind, hops] of pending) {
    for (const { parent, child } of Object.values(LINK_KINDS)) {
      const [from, to] = direction === "children" ? [parent, child] : [child, parent];
      if (to !== kind || fewest.has(from)) continue;
      fewest.set(from, hops + 1);
      pending.push([from, hops + 1]);
    }
  }
  return fewest;
}

/** Follows links within a budget. */
class Walker {
  private walked = 0;

  constructor(
    private readonly graph: Graph,
    private readonly includeBlocked = false,
  ) {}

  /** Visits the links of `from` whose far end is wanted, best first. */
  follow(
    from: number,
    direction: Direction,
    wanted: (to: number) => boolean,
    visit: (to: number, score: number) => void,
  ): void {
    const { entities, scores } = linkList(this.graph, from, direction);
    this.walked += entities.length;
    if (this.walked > MAX_WALKED_LINKS) {
      const message = `This walk passes more than ${MAX_WALKED_LINKS} links. Ask for fewer \`maxHops\`.`;
      throw new HorotoneError("QUERY_TOO_COSTLY", message);
    }
    for (let at = 0; at < entities.length; at++) {
      const to = entities[at];
      if (wanted(to) && (this.includeBlocked || !leadsToBlocked(this.graph, from, direction, to)))
        visit(to, scores[at]);
    }
  }

  /**
   * Breadth first: yields the entities first reached at each hop, in index order, so cycles end by themselves.
   * With a `kind`, it leaves out those that could not lead to that kind in the hops that remain.
   */
  *levels(
    start: number,
    direction: Direction,
    { kind, maxHops }: Pick<ReachQuery, "kind" | "maxHops">,
  ): Generator<Reached[], undefined> {
    const { graph } = this;
    const fewest = kind && hopsToKind(kind, direction);
    const leads = (entity: number, hopsLeft: number): boolean =>
      !fewest || (fewest.get(graph.kind(entity)) ?? Infinity) <= hopsLeft;
    const seen = new Set([start]);
    for (let hops = 1, frontier = [start]; hops <= maxHops; hops++) {
      const best = new Map<number, Link>();
      const useful = (entity: number): boolean =>
        graph.kind(entity) === kind || leads(entity, maxHops - hops);
      for (const from of frontier.filter((entity) => leads(entity, maxHops - hops + 1))) {
        this.follow(
          from,
          direction,
          (to) => useful(to) && !seen.has(to),
          (to, score) => {
            if (score > (best.get(to)?.score ?? -Infinity))
              best.set(to, linkBetween(from, direction, to, score));
          },
        );
      }
      frontier = Array.from(Uint32Array.from(best.keys()).sort());
      for (const entity of frontier) seen.add(entity);
      yield frontier.map((entity) => ({ entity, hops, link: best.get(entity)! }));
    }
  }
}

export interface ReachQuery extends LinkFilter {
  maxHops: number;
  limit: number;
  /** `value` is a number of hops. */
  after?: { value: number; entity: number };
}

/** Descendants or ancestors, by hops and then by index. It walks no further than the page needs. */
export function reachable(graph: Graph, start: number, direction: Direction, query: ReachQuery): Reached[] {
  const { kind, includeBlocked, limit, after } = query;
  const found: Reached[] = [];
  for (const level of new Walker(graph, includeBlocked).levels(start, direction, query)) {
    for (const reached of level) {
      if (after && (reached.hops - after.value || reached.entity - after.entity) <= 0) continue;
      if (kind && graph.kind(reached.entity) !== kind) continue;
      if (!includeBlocked && direction === "children" && isBlocked(graph, reached.entity, start)) continue;
      if (found.push(reached) === limit) return found;
    }
  }
  return found;
}

/** Chains of links from `from` down to `to` that visit no entity twice: shortest first, then by best first link. */
export function pathsBetween(
  graph: Graph,
  from: number,
  to: number,
  { maxHops, limit, includeBlocked }: Pick<ReachQuery, "maxHops" | "limit" | "includeBlocked">,
): Link[][] {
  const walker = new Walker(graph, includeBlocked);
  const ancestors = walker.levels(to, "parents", { maxHops });
  const hopsToEnd = new Map([[to, 0]]);
  const paths: Link[][] = [];

  // Only entities known to lie within the remaining hops of the end are entered, so few branches are dead ends.
  const extend = (path: Link[], at: number, hopsLeft: number): void => {
    if (at === to && hopsLeft === 0) paths.push(path);
    if (at === to) return;
    const wanted = (next: number): boolean =>
      paths.length < limit &&
      (hopsToEnd.get(next) ?? Infinity) < hopsLeft &&
      next !== from &&
      !path.some(({ child }) => child === next);
    walker.follow(at, "children", wanted, (child, score) =>
      extend([...path, { parent: at, child, score }], child, hopsLeft - 1),
    );
  };

  for (let hops = 1; hops <= maxHops && paths.length < limit; hops++) {
    if (hops > 1)
      for (const reached of ancestors.next().value ?? []) hopsToEnd.set(reached.entity, reached.hops);
    extend([], from, hops);
  }
  return paths;
}
