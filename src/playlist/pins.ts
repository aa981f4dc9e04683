import { cached } from "../core/cached.js";
import { isBlocked } from "../graph/blocks.js";
import type { Graph } from "../graph/graph.js";
import { steersOf } from "../graph/steers.js";
import { bestFirst } from "../math/top-k.js";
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

/** The ranking with editors' promotions in it, and beside it the pins that apply to its seeds, newest first. */
export function rankWithPins(
  graph: Graph,
  recommender: Recommender,
  query: RankQuery,
): { ranked: Iterable<ListItem>; pinned: ListItem[] } {
  const ranked = recommender.rank(graph, query);
  const liked = query.seeds.filter(({ weight }) => weight > 0).map(({ entity }) => entity);
  const [pins, promotions] = (["pin", "promotion"] as const).map((how) =>
    steersOf(graph, how, liked).filter(
      ({ entity }) => graph.kind(entity) === query.kind && !isBlocked(graph, entity),
    ),
  );
  const only = [...pins, ...promotions].map(({ entity }) => entity);
  if (only.length === 0) return { ranked, pinned: [] };

  const items = new Map(
    Array.from(recommender.rank(graph, { ...query, only }), (item) => [item.entity, item]),
  );
  const promoted = promotions.flatMap(({ entity, value: boost }) => {
    const item = items.get(entity)!;
    // Written as a sum so that a negative score, which cosine can give, rises too.
    return item.fallback ? [] : { ...item, boost, score: item.score + Math.abs(item.score) * (boost - 1) };
  });
  return {
    ranked: promoted.length > 0 ? merged(ranked, promoted.sort(bestFirst)) : ranked,
    pinned: pins.map(({ entity, value }) => ({ ...items.get(entity)!, pinnedAt: value, fallback: false })),
  };
}

/**
 * Gives each pin a place of its own, and puts them in that order. `pins` come newest first. The newest has the place
 * that several ask for, and the others take the next places that no pin asks for.
 */
export function placePins(pins: readonly ListItem[]): ListItem[] {
  const byPlace = new Map<number, ListItem>();
  const displaced = pins.filter((pin) => cached(byPlace, pin.pinnedAt!, () => pin) !== pin);
  let place = 0;
  for (const pin of displaced.sort((a, b) => a.pinnedAt! - b.pinnedAt!)) {
    for (place = Math.max(place, pin.pinnedAt!); byPlace.has(place);) place++;
    byPlace.set(place, { ...pin, pinnedAt: place });
  }
  return [...byPlace.values()].sort((a, b) => a.pinnedAt! - b.pinnedAt!);
}
