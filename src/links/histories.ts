import { kindRange, type Entities } from "../core/entities.js";
import type { LinkSet, StationFit } from "../core/links.js";
import type { Rows } from "../core/rows.js";

/** Whether a station was logged as such, rather than derived from listeners. */
export function isLogged(fit: StationFit | undefined): fit is StationFit {
  return fit?.source === "spins" || fit?.source === "completions";
}

/** Calls `visit` once for each artist that a listener played, directly or as a performer of a track. */
export type ArtistWalk = (listener: number, visit: (artist: number) => void) => void;

export function artistWalk(entities: Entities, { offsets, items }: Rows): ArtistWalk {
  const { performers } = entities;
  const firstTrack = kindRange(entities, "Track").start;
  const lastWalk = new Float64Array(firstTrack);
  let walk = 0;
  const once = (artist: number, visit: (artist: number) => void): void => {
    if (lastWalk[artist] !== walk) visit(artist);
    lastWalk[artist] = walk;
  };
  return (listener, visit) => {
    walk++;
    for (let at = offsets[listener]; at < offsets[listener + 1]; at++) {
      const item = items[at];
      if (item < firstTrack) once(item, visit);
      for (let credit = performers.offsets[item]; credit < performers.offsets[item + 1]; credit++) {
        once(performers.items[credit], visit);
      }
    }
  };
}

/** How many listeners each track and artist has. */
export function listenerCounts(entities: Entities, listeners: Rows): Uint32Array {
  const counts = new Uint32Array(entities.keys.length);
  const firstTrack = kindRange(entities, "Track").start;
  for (let at = 0; at < listeners.items.length; at++)
    if (listeners.items[at] >= firstTrack) counts[listeners.items[at]]++;
  const walk = artistWalk(entities, listeners);
  const count = (artist: number): number => counts[artist]++;
  for (let listener = 0; listener + 1 < listeners.offsets.length; listener++) walk(listener, count);
  return counts;
}

/**
 * The histories that a model may learn from. An entity with fewer than `minListeners` would point to those few people,
 * so it is left out. Such a track gives way to its lead artist, if she has enough.
 */
export function publicHistories(
  entities: Entities,
  listeners: Rows,
  counts: Uint32Array,
  minListeners: number,
): Rows {
  const { performers } = entities;
  const offsets = new Uint32Array(listeners.offsets.length);
  const items = new Uint32Array(listeners.items.length);
  const lastListener = new Int32Array(kindRange(entities, "Track").start).fill(-1);
  for (let listener = 0, end = 0; listener + 1 < offsets.length; offsets[++listener] = end) {
    for (let at = listeners.offsets[listener]; at < listeners.offsets[listener + 1]; at++) {
      let item = listeners.items[at];
      if (counts[item] < minListeners && item >= lastListener.length)
        item = performers.items[performers.offsets[item]];
      if (counts[item] < minListeners || lastListener[item] === listener) continue;
      if (item < lastListener.length) lastListener[item] = listener;
      items[end++] = item;
    }
  }
  return { offsets, items: items.subarray(0, offsets.at(-1)) };
}

/** Calls `visit` with the position and the parent of each candidate of a logged station. */
export function eachLogged(
  { fits, candidates }: LinkSet,
  visit: (at: number, station: number) => void,
): void {
  for (const [station, fit] of fits) {
    if (!isLogged(fit)) continue;
    for (let at = candidates.offsets[station]; at < candidates.offsets[station + 1]; at++) visit(at, station);
  }
}

/** For each entity, its listeners plus its spins and completions. A track's artists share those equally. */
export function audienceOf({ performers }: Entities, linkSet: LinkSet, listeners: Uint32Array): Float32Array {
  const audience = Float32Array.from(listeners);
  const { items, hits } = linkSet.candidates;
  eachLogged(linkSet, (at) => {
    const [start, end] = [performers.offsets[items[at]], performers.offsets[items[at] + 1]];
    audience[items[at]] += hits[at];
    for (let credit = start; credit < end; credit++)
      audience[performers.items[credit]] += hits[at] / (end - start);
  });
  return audience;
}
