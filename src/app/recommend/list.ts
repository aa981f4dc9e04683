import type { LRUCache } from "lru-cache";
import { boundedCache, cached, textBytes } from "../../core/cached.js";
import { HorotoneError } from "../../core/errors.js";
import { listOf, type ListQuery } from "../../playlist/list.js";
import { placementOf, type ListItem } from "../../playlist/select.js";
import type { ModelName } from "../../ranking/recommender.js";
import type { View } from "../serving/view.js";
import { ExplainedItems, type RecommendationPage, type Removals } from "./page.js";

const CACHED_PAGE_MEGABYTES = 64;
/** The memory of an empty page, and of each item with its reason. */
const BYTES = { page: 1000, item: 250 };

/** Everything that decides a list. */
export interface ListRequest extends ListQuery {
  model: ModelName;
}

/** The last item that a client was given, with its `placementOf` at the time as the value. */
interface LastSeen {
  entity: number;
  value: number;
}

/** Up to `first` items, from the top of the list or after the item last seen. */
export function recommend(
  view: View,
  request: ListRequest,
  first: number,
  after?: LastSeen,
): RecommendationPage {
  const tally: Removals = {};
  const list = listOf(view.graph, view.build.recommender(request.model), request, {
    lastSeen: after?.entity,
    onRemoved: (_, rule) => (tally[rule] = (tally[rule] ?? 0) + 1),
  });
  const next = (): ListItem | undefined => list.next().value;

  if (after) {
    let lastSeen = next();
    while (lastSeen && lastSeen.entity !== after.entity) lastSeen = next();
    // Going on from an item that a pin or promotion has since moved would skip or repeat items.
    if (!lastSeen || placementOf(lastSeen) !== after.value) {
      const message = "This cursor has no place in this list. Start again from the first page.";
      throw new HorotoneError("STALE_CURSOR", message);
    }
  }
  const items: ListItem[] = [];
  for (let item; items.length < first && (item = next());) items.push(item);
  const removed = { ...tally };
  return {
    items,
    explained: new ExplainedItems(view, request, items),
    hasMore: items.length === first && next() !== undefined,
    removed,
  };
}

function recentPages(): LRUCache<string, RecommendationPage> {
  // A page keeps its request and the points of its seeds, which grow with its key.
  return boundedCache(
    CACHED_PAGE_MEGABYTES,
    ({ items }, key) => BYTES.page + BYTES.item * items.length + 3 * textBytes(key),
  );
}

/** `recommend`, remembered by the view. */
export function recommendCached(
  view: View,
  request: ListRequest,
  first: number,
  after?: LastSeen,
): RecommendationPage {
  const key = JSON.stringify([request, first, after]);
  return cached(view.once(recentPages), key, () => recommend(view, request, first, after));
}
