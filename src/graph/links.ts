import { LRUCache } from "lru-cache";
import { cached } from "../core/cached.js";
import type { Graph } from "./graph.js";
import type { Kind } from "../core/kinds.js";

/** About 50 MB for each view. */
const CACHED_LINKS = 4_000_000;
/** The bookkeeping of one cached list, counted in links. */
const LIST_OVERHEAD = 40;

export type Direction = "children" | "parents";

export interface Link {
  parent: number;
  child: number;
  score: number;
}

/** The far ends of one entity's links, best first, ties in index order. */
export interface LinkList {
  entities: Uint32Array;
  scores: Float64Array;
}

export interface LinkFilter {
  kind?: Kind | null;
  includeBlocked?: boolean;
}

const lists = new WeakMap<Graph, LRUCache<number, LinkList>>();

function newCache(): LRUCache<number, LinkList> {
  return new LRUCache({
    maxSize: CACHED_LINKS,
    sizeCalculation: (list) => LIST_OVERHEAD + list.entities.length,
  });
}

export function linkList(graph: Graph, from: number, direction: Direction): LinkList {
  const cache = cached(lists, graph, newCache);
  const key = direction === "children" ? from : ~from;
  let list = cache.get(key);
  if (!list) {
    const links = graph[direction](from);
    list = { entities: new Uint32Array(links.length), scores: new Float64Array(links.length) };
    for (let at = 0; at < links.length; at++) {
      list.entities[at] = links[at].entity;
      list.scores[at] = links[at].score;
    }
    cache.set(key, list);
  }
  return list;
}

export function linkBetween(from: number, direction: Direction, to: number, score: number): Link {
  return direction === "children" ? { parent: from, child: to, score } : { parent: to, child: from, score };
}

/** Whether editors have blocked the far end of a link, or the link itself. */
export function leadsToBlocked(graph: Graph, from: number, direction: Direction, to: number): boolean {
  if (direction === "children") return graph.isBlocked(to, [from]);
  return graph.isBlocked(to) || graph.overlay.blockedPairs.get(to)?.has(from) === true;
}

/** The links of one entity that pass a filter, best first, from just past the place `after`. */
export function linksFrom(
  graph: Graph,
  from: number,
  direction: Direction,
  {
    kind,
    includeBlocked,
    limit = Infinity,
    after,
  }: LinkFilter & { limit?: number; after?: { value: number; entity: number } },
): Link[] {
  const { entities, scores } = linkList(graph, from, direction);
  const found: Link[] = [];
  for (let at = 0; at < entities.length && found.length < limit; at++) {
    const to = entities[at];
    if (after && (after.value - scores[at] || to - after.entity) <= 0) continue;
    if (kind && graph.kind(to) !== kind) continue;
    if (includeBlocked || !leadsToBlocked(graph, from, direction, to))
      found.push(linkBetween(from, direction, to, scores[at]));
  }
  return found;
}

/** A station's format, or an artist's primary genre. */
export function catalogueParent(graph: Graph, entity: number): number | undefined {
  const kind = graph.kind(entity) === "Station" ? "Format" : "Genre";
  return linksFrom(graph, entity, "parents", { kind, includeBlocked: true, limit: 1 })[0]?.parent;
}
