import { HorotoneError } from "../core/errors.js";
import type { Graph } from "../graph/graph.js";
import { ListSteers } from "../graph/steers.js";
import type { RankQuery, Recommender } from "../ranking/recommender.js";
import { withPromotions } from "./promotions.js";
import { allowedCandidates, type BusinessRules, itemFilter, type RuleName } from "./rules.js";
import { select, type ListItem, type Selection } from "./select.js";
import { inRotation } from "./weekly.js";

/** A list ends here. Each page is selected from the top, so this bounds the work of one request. */
export const MAX_LIST_LENGTH = 5000;
/** Rules that pass almost nothing would otherwise make a list read a whole catalogue in one go. */
export const MAX_REMOVED = 250_000;

/** Everything that decides a list, besides the model. */
export interface ListQuery extends Omit<RankQuery, "only"> {
  rules: BusinessRules;
  /** Makes it one listener's list for one week. */
  rotation?: { listener: string; week: number };
}

/** Lazily yields the whole list, after editors' rules and the caller's. */
export function* listOf(
  graph: Graph,
  recommender: Recommender,
  { seeds, kind, adventure, rules, rotation }: ListQuery,
  watch: Pick<Selection, "lastSeen" | "onRemoved">,
): Generator<ListItem, undefined> {
  const only = rules.allow && allowedCandidates(graph, rules.allow, kind);
  const rank = (among?: number[]): Iterable<ListItem> =>
    recommender.rank(graph, { seeds, kind, adventure, only: among });
  const liked = seeds.filter(({ weight }) => weight > 0).map(({ entity }) => entity);
  const promotions = new ListSteers(graph, "promotion", kind, liked);
  const steers = new ListSteers(graph, "pin", kind, liked);
  const pins = steers.highestValue > 0 ? { steers, score: rank } : undefined;
  const ranked = promotions.highestValue > 0 ? withPromotions(rank(only), promotions) : rank(only);
  const offered = rotation ? inRotation(graph, ranked, rotation.listener, rotation.week) : ranked;
  let [length, removed] = [0, 0];
  const onRemoved = (entity: number, rule: RuleName): void => {
    if (++removed > MAX_REMOVED) {
      const message = `The rules removed more than ${MAX_REMOVED} items from this list. Loosen them, or name what may play in \`allow\`.`;
      throw new HorotoneError("QUERY_TOO_COSTLY", message);
    }
    watch.onRemoved(entity, rule);
  };
  for (const item of select({ graph, seeds, rules, ranked: offered, pins, ...watch, onRemoved })) {
    yield item;
    if (++length === MAX_LIST_LENGTH) return;
  }
}

/** Where a list has one item. With none of the three, it lies past the end. */
export interface Whereabouts {
  /** From 1. */
  position?: number;
  item?: ListItem;
  /** The rule that removed it. */
  rule?: RuleName;
}

/** Follows a list until it meets `target`, or a rule removes it. `passed` has the items ahead of that point. */
export function locate(
  graph: Graph,
  recommender: Recommender,
  query: ListQuery,
  target: number,
): Whereabouts & { passed: ListItem[] } {
  const passed: ListItem[] = [];
  let rule = itemFilter(graph, query.seeds, query.rules)(target);
  if (rule) return { rule, passed };
  const onRemoved = (entity: number, by: RuleName): unknown => entity === target && (rule = by);
  for (const item of listOf(graph, recommender, query, { onRemoved })) {
    if (item.entity === target) return { position: passed.length + 1, item, passed };
    if (rule) break;
    passed.push(item);
  }
  return { rule, passed };
}
