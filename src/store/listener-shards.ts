import { crc32 } from "node:zlib";
import type { Listeners } from "../core/counts.js";
import { rowOf, transpose } from "../core/rows.js";
import type { ListenerPlay } from "../core/store.js";
import { indexes } from "../math/arrays.js";

/** About 12 KB a shard, which is all that looking up one listener reads. */
const ENTRIES_PER_SHARD = 1000;

/** The listeners whose keys hash alike, each with its row in the whole table. */
export interface ListenerShard extends Listeners {
  rows: Uint32Array;
}

export function listenerHash(key: string): number {
  return crc32(key);
}

export function shardCount({ items }: Listeners): number {
  return Math.floor(items.length / ENTRIES_PER_SHARD) + 1;
}

/** A table with the rows that `offsets` describes, all zero. */
export function blankListeners(offsets: Uint32Array): Listeners {
  const column = (): Uint32Array => new Uint32Array(offsets.at(-1)!);
  const keys = Array.from({ length: offsets.length - 1 }, () => "");
  return { keys, offsets, items: column(), plays: column(), lastPlayedAt: column() };
}

function copyRow(from: Listeners, row: number, to: Listeners, target: number): void {
  to.keys[target] = from.keys[row];
  for (let at = from.offsets[row], next = to.offsets[target]; at < from.offsets[row + 1]; at++, next++) {
    to.items[next] = from.items[at];
    to.plays[next] = from.plays[at];
    to.lastPlayedAt[next] = from.lastPlayedAt[at];
  }
}

export function* shardsOf(listeners: Listeners): Generator<[number, ListenerShard]> {
  const count = shardCount(listeners);
  const { keys } = listeners;
  const shards = Uint32Array.from(keys, (key) => listenerHash(key) % count);
  const members = transpose({ offsets: indexes(0, keys.length + 1), items: shards }, count);
  for (let index = 0; index < count; index++) {
    const rows = rowOf(members, index);
    const offsets = new Uint32Array(rows.length + 1);
    rows.forEach((row, at) => (offsets[at + 1] = offsets[at] + rowOf(listeners, row).length));
    const shard = { ...blankListeners(offsets), rows };
    rows.forEach((row, at) => copyRow(listeners, row, shard, at));
    yield [index, shard];
  }
}

export function placeShard(shard: ListenerShard, listeners: Listeners): void {
  shard.rows.forEach((row, at) => copyRow(shard, at, listeners, row));
}

export function playsOf(shard: ListenerShard, key: string): ListenerPlay[] | null {
  const row = shard.keys.indexOf(key);
  if (row < 0) return null;
  const first = shard.offsets[row];
  return Array.from(rowOf(shard, row), (entity, at) => ({
    entity,
    plays: shard.plays[first + at],
    lastPlayedAt: shard.lastPlayedAt[first + at],
  }));
}
