import type { Graph } from "../graph/graph.js";
import type { RankQuery, Recommender } from "../ranking/recommender.js";
import type { ListItem } from "./select.js";

function* merged(ranked: Iterable<ListItem>, promoted: ListItem[]): Generator<ListItem> {
  const isPromoted = new Set(promoted.map(({ entity }) => entity));
  for (const item of ranked) {
    while (promoted.length > 0 && (item.fallback || promoted[0].score > item.score)) yield promoted.shift()!;
    if (!isPromoted.has(item.entity)) yield item;
  }
  yield* promoted;
}

/** The ranking with editors' promotions in it, and beside it the pins that apply to its seeds. */
export function rankWithPins(
  graph: Graph,
  recommender: Recommender,
  query: RankQuery,
): { ranked: Iterable<ListItem>; pinned: ListItem[] } {
  const ranked = recommender.rank(graph, query);
  const rules = graph.overlay.pins.filter(
    ({ entity, seed }) =>
      graph.kind(entity) === query.kind &&
      (seed === null || query.seeds.some((given) => given.entity === seed && given.weight > 0)),
  );
  if (rules.length === 0) return { ranked, pinned: [] };

  const pinned: ListItem[] = [];
  const promoted: ListItem[] = [];
  for (const item of recommender.rank(graph, {
    ...query,
    only: [...new Set(rules.map(({ entity }) => entity))],
  })) {
    const own = rules.filter(({ entity }) => entity === item.entity);
    // Of several pins on one item, the newest holds.
    const pinnedAt = own.findLast(({ position }) => position !== null)?.position ?? undefined;
    const boost = Math.max(...own.map((rule) => rule.boost));
    if (pinnedAt !== undefined) pinned.push({ ...item, pinnedAt, fallback: false });
    // Written as a sum so that a negative score, which cosine can give, rises too.
    else if (!item.fallback)
      promoted.push({ ...item, boost, score: item.score + Math.abs(item.score) * (boost - 1) });
  }
  pinned.sort((a, b) => a.pinnedAt! - b.pinnedAt! || a.entity - b.entity);
  promoted.sort((a, b) => b.score - a.score || a.entity - b.entity);
  return { ranked: promoted.length > 0 ? merged(ranked, promoted) : ranked, pinned };
}
