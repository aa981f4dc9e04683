import { DAY_SECONDS } from "../core/time.js";
import type { Graph } from "../graph/graph.js";
import type { Seed } from "../ranking/recommender.js";
import type { ListenerPlay } from "../core/store.js";
import { unitHash } from "../math/unit-hash.js";
import { dayText } from "../text/dates.js";
import type { ListItem } from "./select.js";

const HALF_LIFE_DAYS = 30;
/** 1970-01-05, the first Monday of the epoch, as a day number. */
const FIRST_MONDAY = 4;
/** Of the tracks whose turn it is, the share that plays. The rest sit out, so that no two weeks are alike. */
const SHARE_IN_PLAY = 0.8;
/** How far down the ranking the rotation looks before it lets tracks play out of turn. */
const ROTATION_DEPTH = 2000;

/** The number of the Monday-to-Sunday week, in UTC, that holds a `YYYY-MM-DD` day. */
export function weekOf(day: string): number {
  return Math.floor((Date.parse(day) / 1000 / DAY_SECONDS - FIRST_MONDAY) / 7);
}

export function mondayOf(week: number): string {
  return dayText((week * 7 + FIRST_MONDAY) * DAY_SECONDS);
}

/**
 * A seed for each of the `limit` weightiest entities of a history. Repeats count by their logarithm, and a play's
 * weight halves every 30 days before the newest one. Undated plays count as new.
 */
export function historySeeds(history: readonly ListenerPlay[], limit: number): Seed[] {
  const byEntity = new Map<number, ListenerPlay>();
  let newest = 0;
  for (const { entity, plays, lastPlayedAt } of history) {
    const seen = byEntity.get(entity) ?? { plays: 0, lastPlayedAt: 0 };
    byEntity.set(entity, {
      entity,
      plays: seen.plays + plays,
      lastPlayedAt: Math.max(seen.lastPlayedAt, lastPlayedAt),
    });
    newest = Math.max(newest, lastPlayedAt);
  }
  const seeds = [...byEntity.values()].map(({ entity, plays, lastPlayedAt }) => {
    const ageDays = lastPlayedAt === 0 ? 0 : (newest - lastPlayedAt) / DAY_SECONDS;
    return { entity, weight: (1 + Math.log(Math.max(plays, 1))) * 0.5 ** (ageDays / HALF_LIFE_DAYS) };
  });
  return seeds.sort((a, b) => b.weight - a.weight || a.entity - b.entity).slice(0, limit);
}

/**
 * Gives each listener's tracks a turn in either odd or even weeks, so that a week shares nothing with the one before
 * and no server has to remember what it served. Tracks out of turn follow, ahead of any fallback.
 */
export function* inRotation(
  graph: Graph,
  ranked: Iterable<ListItem>,
  listener: string,
  week: number,
): Generator<ListItem> {
  const hasTurn = (entity: number): boolean => {
    const key = graph.key(entity);
    const parity = unitHash(listener, key) < 0.5 ? 0 : 1;
    return (week & 1) === parity && unitHash(listener, key, week) < SHARE_IN_PLAY;
  };
  const resting: ListItem[] = [];
  let seen = 0;
  for (const item of ranked) {
    const rotating = !item.fallback && seen++ < ROTATION_DEPTH;
    if (!rotating) yield* resting.splice(0);
    if (rotating && item.boost === undefined && !hasTurn(item.entity)) resting.push(item);
    else yield item;
  }
  yield* resting;
}
