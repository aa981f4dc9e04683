import { bisect } from "../core/bisect.js";
import type { ListSteers } from "../graph/steers.js";
import { bestFirst } from "../math/top-k.js";
import type { ListItem } from "./select.js";

/**
 * The ranking with editors' promotions in it. It reads ahead only until no later item could overtake the next one, even
 * with the largest factor, so its work does not grow with the number of promotions.
 */
export function* withPromotions(ranked: Iterable<ListItem>, promotions: ListSteers): Generator<ListItem> {
  // What has been read, best first, and how much of it has been yielded.
  const plain: ListItem[] = [];
  const promoted: ListItem[] = [];
  let [plainAt, promotedAt] = [0, 0];
  const takeAbove = (bar: number): ListItem | undefined => {
    const plainScore = plainAt < plain.length ? plain[plainAt].score : -Infinity;
    const promotedScore = promotedAt < promoted.length ? promoted[promotedAt].score : -Infinity;
    if (Math.max(plainScore, promotedScore) <= bar) return undefined;
    return promotedScore > plainScore ? promoted[promotedAt++] : plain[plainAt++];
  };

  for (const item of ranked) {
    const { entity, score, fallback } = item;
    const bar = fallback ? -Infinity : score * promotions.highestValue;
    for (let ready; (ready = takeAbove(bar));) yield ready;
    const boost = promotions.on(entity)?.value;
    if (fallback) yield item;
    else if (boost === undefined) plain.push(item);
    else {
      const raised = { entity, score: score * boost, fallback, boost };
      const at = bisect(promotedAt, promoted.length, (each) => bestFirst(raised, promoted[each]) < 0);
      promoted.splice(at, 0, raised);
    }
  }
  for (let ready; (ready = takeAbove(-Infinity));) yield ready;
}
