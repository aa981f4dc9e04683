import { cached } from "../../core/cached.js";
import type { Tally } from "../../math/tally.js";
import { LIMITS } from "../parameters.js";

/** Sets one score just under another. */
const JUST_UNDER = 1 - 1e-9;

/** A part of a list that could crowd out the rest: a seed artist's own tracks, one station's, or one taste's. */
export interface Quota {
  /** The most of the places that it may take, from 0 to 1. */
  share: number;
  /** Its items wait only for others that have at least this share of their score. */
  floor: number;
}

interface Queue extends Quota {
  taken: number;
  waiting: number[];
}

/**
 * Lowers scores so that no quota's items exceed its share of the first places. An item that would exceed it waits, and
 * then scores just under the item before it. With `isInPart`, it does so among those entities alone.
 */
export function enforceQuotas(
  scores: Tally,
  quotaOf: (entity: number) => Quota | undefined,
  isInPart?: (entity: number) => boolean,
): void {
  const { values } = scores;
  const heap = scores.heap();
  const queues = new Map<Quota | undefined, Queue>();
  const head = (queue?: Queue): number => (queue?.waiting.length ? values[queue.waiting[0]] : 0);
  const bar = (queue?: Queue): number => (queue?.floor ?? 0) * head(queue);
  let last = Infinity;
  for (let place = 1; place <= LIMITS.quotaPlaces; place++) {
    let best: Queue | undefined;
    let allowed: Queue | undefined;
    /** The queue that is the least willing to wait. */
    let firmest: Queue | undefined;
    const consider = (queue: Queue): void => {
      if (head(queue) > head(best)) best = queue;
      if (bar(queue) > bar(firmest)) firmest = queue;
      if (head(queue) > head(allowed) && queue.taken < queue.share * place) allowed = queue;
    };
    queues.forEach(consider);
    while (!allowed && heap.size > 0 && heap.score >= bar(firmest)) {
      const entity = heap.pop();
      if (isInPart?.(entity) === false) continue;
      const quota = quotaOf(entity);
      const queue = cached(queues, quota, () => ({ share: 1, floor: 0, ...quota, taken: 0, waiting: [] }));
      queue.waiting.push(entity);
      consider(queue);
    }
    const chosen = allowed && head(allowed) >= bar(firmest) ? allowed : (firmest ?? best);
    if (!chosen) return;
    const entity = chosen.waiting.shift()!;
    chosen.taken++;
    last = values[entity] = Math.min(values[entity], last * JUST_UNDER);
  }
  for (const queue of queues.values()) {
    const factor = Math.min(1, (last * JUST_UNDER) / head(queue));
    for (const entity of queue.waiting) values[entity] *= factor;
  }
}
