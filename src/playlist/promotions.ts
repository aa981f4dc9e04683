import { bisect } from "../core/bisect.js";
import type { ListSteers } from "../graph/steers.js";
import { bestFirst } from "../math/top-k.js";
import type { ListItem } from "./select.js";

/**
 * The ranking with editors' promotions in it. It reads ahead only until no later item could overtake the next one, even
 * with the largest factor, so its work does not grow with the number of promotions.
 */
export function* withPromotions(ranked: Iterable<ListItem>, promotions: ListSteers): Generator<ListItem> {
  const plain: ListItem[] = [];
  let next = 0;
  /** Worst first. */
  const promoted: ListItem[] = [];

  /** Yields what has been read and scores above `bar`. */
  function* above(bar: number): Generator<ListItem> {
    for (;;) {
      const isPromotedNext = promoted.length > 0 && !(plain[next]?.score >= promoted.at(-1)!.score);
      const item = isPromotedNext ? promoted.at(-1) : plain[next];
      if (!item || item.score <= bar) return;
      yield isPromotedNext ? promoted.pop()! : plain[next++];
    }
  }

  for (const item of ranked) {
    const bar = item.fallback ? -Infinity : item.score * promotions.highestValue;
    if (plain[next]?.score > bar || promoted[promoted.length - 1]?.score > bar) yield* above(bar);
    const boost = item.fallback ? undefined : promotions.on(item.entity)?.value;
    if (boost !== undefined) {
      const raised = { ...item, boost, score: item.score * boost };
      const at = bisect(0, promoted.length, (each) => bestFirst(promoted[each], raised) < 0);
      promoted.splice(at, 0, raised);
    } else if (item.fallback) yield item;
    else plain.push(item);
  }
  yield* above(-Infinity);
}
