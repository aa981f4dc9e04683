import { kindRange, type Entities } from "../core/entities.js";
import type { Progress } from "../core/progress.js";
import { rowOf, type Rows } from "../core/rows.js";
import type { LinkSettings } from "../core/settings/links.js";
import { Tally } from "../math/tally.js";
import type { Station } from "./stations.js";

/** Calls `visit` once for each artist that a listener played, directly or as a performer of a track. */
type ArtistWalk = (listener: number, visit: (artist: number) => void) => void;

function artistWalk(entities: Entities, { offsets, items }: Rows): ArtistWalk {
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

/** A row per entity up to the last artist: its listeners. Two passes spare a list of every listener's artists. */
function audiences(walk: ArtistWalk, listenerCount: number, rowCount: number): Rows {
  const offsets = new Uint32Array(rowCount + 1);
  const count = (artist: number): number => offsets[artist + 1]++;
  for (let listener = 0; listener < listenerCount; listener++) walk(listener, count);
  for (let row = 0; row < rowCount; row++) offsets[row + 1] += offsets[row];
  const next = offsets.slice();
  const items = new Uint32Array(offsets[rowCount]);
  for (let listener = 0; listener < listenerCount; listener++) {
    walk(listener, (artist) => (items[next[artist]++] = listener));
  }
  return { offsets, items };
}

function tallyTracks(tally: Tally, listeners: Rows, audience: Uint32Array, firstTrack: number): void {
  const { offsets, items } = listeners;
  for (const listener of audience) {
    for (let at = offsets[listener], end = offsets[listener + 1]; at < end; at++) {
      if (items[at] >= firstTrack) tally.add(items[at], 1);
    }
  }
}

/** The `limit` entities with the largest totals, ascending. Of those tied at the cut, the first seen stay. */
function mostShared(tally: Tally, trials: number, limit: number): Uint32Array {
  const seen = tally.touched.subarray(0, tally.size);
  if (seen.length <= limit) return seen.toSorted();
  const withTotal = new Uint32Array(trials + 1);
  for (let at = 0; at < seen.length; at++) withTotal[tally.values[seen[at]]]++;
  let cut = trials;
  let roomAtCut = limit;
  while (withTotal[cut] < roomAtCut) roomAtCut -= withTotal[cut--];
  const kept = new Uint32Array(limit);
  for (let at = 0, filled = 0; filled < limit; at++) {
    const total = tally.values[seen[at]];
    if (total > cut || (total === cut && roomAtCut-- > 0)) kept[filled++] = seen[at];
  }
  return kept.sort();
}

/**
 * A station for each artist not in `logged`, from ordinary listening: the trials are the artist's listeners, and a
 * track's successes are those of them who played it too. Where most of them have no titles, the children are artists.
 */
export function coListeningStations(
  { entities, listeners, logged }: { entities: Entities; listeners: Rows; logged: ReadonlySet<number> },
  settings: LinkSettings,
  progress: Progress,
): Station[] {
  if (listeners.items.length === 0) return [];
  const artists = kindRange(entities, "Artist");
  const firstTrack = kindRange(entities, "Track").start;
  const walk = artistWalk(entities, listeners);
  const listenersOf = audiences(walk, listeners.offsets.length - 1, artists.end);
  // Rows ascend and tracks are numbered last, so a listener's last item tells whether any has a title.
  const hasTitles = Uint8Array.from(listeners.offsets.subarray(1), (end) =>
    Number(listeners.items[end - 1] >= firstTrack),
  );
  const tally = new Tally();
  const stations: Station[] = [];
  for (let seed = artists.start; seed < artists.end; seed++) {
    progress("Counting co-listening", seed - artists.start + 1, artists.end - artists.start);
    if (logged.has(seed)) continue;
    const everyone = rowOf(listenersOf, seed);
    const titled = everyone.filter((listener) => hasTitles[listener]);
    const byTrack = 2 * titled.length >= everyone.length && titled.length >= settings.minSeedListeners;
    const trials = byTrack ? titled.length : everyone.length;
    if (trials < settings.minSeedListeners) continue;

    tally.reset(entities.keys.length);
    if (byTrack) tallyTracks(tally, listeners, titled, firstTrack);
    else for (const listener of everyone) walk(listener, (artist) => artist !== seed && tally.add(artist, 1));
    const items = mostShared(tally, trials, settings.maxSeedCandidates);
    const hits = items.map((item) => tally.values[item]);
    const exposure = new Float64Array(items.length).fill(trials);
    if (items.length > 0)
      stations.push({ parent: seed, source: byTrack ? "listens" : "artist-listens", items, hits, exposure });
  }
  return stations;
}
