import type { LRUCache } from "lru-cache";
import { boundedCache, cached } from "../core/cached.js";
import type { Kind } from "../core/kinds.js";
import { positionInRow, transpose } from "../core/rows.js";
import { bestFirst, type ScoredEntity } from "../math/top-k.js";
import { hasBlock, isBlocked } from "./blocks.js";
import type { Graph } from "./graph.js";
import type { AddedLink, Link } from "./overlay.js";

export type { AddedLink, Link };

const CACHED_LIST_MEGABYTES = 48;
/** What the two typed arrays of a list take when they are empty. */
const LIST_BYTES = 400;
/** The score of a catalogue link, and of a link with no siblings to be measured against. */
const LONE_SCORE = 1;

export type Direction = "children" | "parents";

/** The far ends of one entity's links, best first, ties in index order. */
export interface LinkList {
  entities: Uint32Array;
  scores: Float64Array;
}

export interface LinkFilter {
  kind?: Kind | null;
  includeBlocked?: boolean;
}

/** The build's links by child. */
export function parentRows({ data, count }: Graph): ReturnType<typeof transpose> {
  return transpose(data.links, count);
}

/** The artists that a corrected genre has taken out of `genre`. */
export function formerMembers(graph: Graph, genre: number): ReadonlySet<number> | undefined {
  return graph.overlay.formerMembers.get(genre);
}

/** Whether the build links the two, or entities merged into them, and no corrected genre has replaced that link. */
export function hasBuiltLink(graph: Graph, parent: number, child: number): boolean {
  const rows = graph.asBuilt.once(parentRows);
  const stands = (from: number, to: number): boolean =>
    positionInRow(rows, to, from) >= 0 && !formerMembers(graph, from)?.has(to);
  return graph.builtMembers(parent).some((from) => graph.builtMembers(child).some((to) => stands(from, to)));
}

/** The links of one entity that rules have added. Where the build has the link too, its own counts instead. */
export function addedLinks(graph: Graph, from: number, direction: Direction): AddedLink[] {
  const links = graph.overlay.links[direction].get(from) ?? [];
  return links.filter(({ parent, child }) => !hasBuiltLink(graph, parent, child));
}

export function addedLink(graph: Graph, parent: number, child: number): AddedLink | undefined {
  return addedLinks(graph, child, "parents").findLast((link) => link.parent === parent);
}

/** The strength that editors last gave a link, even where the build's own link counts instead. */
export function askedStrength(graph: Graph, parent: number, child: number): number | undefined {
  const links = graph.overlay.links.parents.get(child);
  return links?.find((link) => link.parent === parent && link.origin === "link")?.strength;
}

export function isLinked(graph: Graph, parent: number, child: number): boolean {
  return hasBuiltLink(graph, parent, child) || addedLink(graph, parent, child) !== undefined;
}

/** The far ends of the links of `from` and its members. Each is given once, at its best score, and never `from`. */
function farEnds(graph: Graph, from: number, direction: Direction): ScoredEntity[] {
  const { links } = graph.data;
  const byChild = direction === "parents" ? graph.asBuilt.once(parentRows) : undefined;
  const { offsets, items } = byChild ?? links;
  const found = addedLinks(graph, from, direction).map(({ parent, child, score }) => ({
    entity: byChild ? parent : child,
    score,
  }));
  for (const member of graph.builtMembers(from)) {
    for (let at = offsets[member]; at < offsets[member + 1]; at++) {
      const to = items[at];
      if (byChild ? formerMembers(graph, to)?.has(member) : formerMembers(graph, member)?.has(to)) continue;
      found.push({ entity: graph.survivor(to), score: links.scores[byChild ? byChild.positions[at] : at] });
    }
  }
  const seen = new Set([from]);
  return found.sort(bestFirst).filter(({ entity }) => !seen.has(entity) && seen.add(entity));
}

function recentLists(): LRUCache<number, LinkList> {
  return boundedCache(
    CACHED_LIST_MEGABYTES,
    ({ entities, scores }) => LIST_BYTES + entities.byteLength + scores.byteLength,
  );
}

/** All the links from or to one entity, blocked ones too. */
export function linkList(graph: Graph, from: number, direction: Direction): LinkList {
  return cached(graph.once(recentLists), direction === "children" ? from : ~from, () => {
    const ends = farEnds(graph, from, direction);
    return {
      entities: new Uint32Array(ends.map(({ entity }) => entity)),
      scores: new Float64Array(ends.map(({ score }) => score)),
    };
  });
}

function siblingScores(): Map<string, Float64Array> {
  return new Map();
}

/**
 * The score that outranks the share `strength` of the parent's own links to one kind. Spin rates, completion rates
 * and sums have different scales, so a place among siblings is the one measure that suits them all.
 */
export function scoreOfStrength(graph: Graph, parent: number, kind: Kind, strength: number): number {
  if (graph.isProvisional(parent)) return LONE_SCORE;
  const { asBuilt } = graph;
  const siblings = cached(asBuilt.once(siblingScores), `${parent} ${kind}`, () => {
    const { entities, scores } = linkList(asBuilt, parent, "children");
    return scores.filter((_, at) => asBuilt.kind(entities[at]) === kind);
  });
  return siblings[Math.round((1 - strength) * (siblings.length - 1))] ?? LONE_SCORE;
}

export function linkBetween(from: number, direction: Direction, to: number, score: number): Link {
  return direction === "children" ? { parent: from, child: to, score } : { parent: to, child: from, score };
}

/** Whether editors have blocked the far end of a link, or the link itself. */
export function leadsToBlocked(graph: Graph, from: number, direction: Direction, to: number): boolean {
  return direction === "children"
    ? isBlocked(graph, to, from)
    : isBlocked(graph, to) || hasBlock(graph, from, to);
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
