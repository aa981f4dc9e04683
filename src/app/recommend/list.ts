import { LRUCache } from "lru-cache";
import { cached } from "../../core/cached.js";
import { HorotoneError } from "../../core/errors.js";
import type { ModelName, RankQuery, Recommender } from "../../ranking/recommender.js";
import { rankWithPins } from "../../playlist/pins.js";
import { allowedCandidates, type BusinessRules } from "../../playlist/rules.js";
import { placementOf, select, type ListItem, type Selection } from "../../playlist/select.js";
import { inRotation } from "../../playlist/weekly.js";
import { ExplainedItems, type RecommendationPage, type Removals } from "./page.js";
import type { View } from "../serving/serving.js";

/** A list ends here. Each page is selected from the top, so this bounds the work of one request. */
export const MAX_LIST_LENGTH = 5000;
/** Items of finished pages that one view remembers. */
const CACHED_ITEMS = 250_000;

/** Everything that decides a list. */
export interface ListRequest extends Omit<RankQuery, "only"> {
  model: ModelName;
  rules: BusinessRules;
  /** Makes it one listener's list for one week. */
  rotation?: { listener: string; week: number };
}

/** The last item that a client was given, with its `placementOf` at the time as the value. */
interface LastSeen {
  entity: number;
  value: number;
}

export function recommenderOf({ recommenders }: View, model: ModelName): Recommender {
  const recommender = recommenders[model];
  if (recommender) return recommender;
  throw new HorotoneError("BAD_USER_INPUT", `This build was made without the model ${model}.`);
}

/** Lazily yields the whole list, after editors' rules and the caller's. */
export function listOf(
  view: View,
  request: ListRequest,
  watch: Pick<Selection, "lastSeen" | "onRemoved">,
): Generator<ListItem> {
  const { graph } = view;
  const { seeds, kind, adventure, rules, rotation } = request;
  const only = rules.allow && allowedCandidates(graph, rules.allow, kind);
  const { ranked, pinned } = rankWithPins(graph, recommenderOf(view, request.model), {
    seeds,
    kind,
    adventure,
    only,
  });
  const offered = rotation ? inRotation(graph, ranked, rotation.listener, rotation.week) : ranked;
  return select({ graph, seeds, rules, ranked: offered, pinned, ...watch });
}

export function explained(view: View, request: ListRequest, items: readonly ListItem[]): ExplainedItems {
  return new ExplainedItems(view, recommenderOf(view, request.model), request, items);
}

/** Up to `first` items, from the top of the list or after the item last seen. */
export function recommend(
  view: View,
  request: ListRequest,
  first: number,
  after?: LastSeen,
): RecommendationPage {
  const tally: Removals = {};
  const list = listOf(view, request, {
    lastSeen: after?.entity,
    onRemoved: (_, rule) => (tally[rule] = (tally[rule] ?? 0) + 1),
  });
  let place = 0;
  const next = (): ListItem | undefined => (place++ < MAX_LIST_LENGTH ? list.next().value : undefined);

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
    explained: explained(view, request, items),
    hasMore: items.length === first && next() !== undefined,
    removed,
  };
}

const pages = new WeakMap<View, LRUCache<string, RecommendationPage>>();

/** `recommend`, remembered. Any change of build or editorial rule makes a new view, whose memory is empty. */
export function recommendCached(
  view: View,
  request: ListRequest,
  first: number,
  after?: LastSeen,
): RecommendationPage {
  const memory = cached(
    pages,
    view,
    () =>
      new LRUCache<string, RecommendationPage>({
        maxSize: CACHED_ITEMS,
        sizeCalculation: ({ items }, key) => items.length + Math.ceil(key.length / 100),
      }),
  );
  const key = JSON.stringify([request, first, after]);
  let page = memory.get(key);
  if (!page) memory.set(key, (page = recommend(view, request, first, after)));
  return page;
}
