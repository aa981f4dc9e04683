import { kindRange, type Entities } from "../core/entities.js";
import type { Progress } from "../core/progress.js";
import { rowOf, type Rows } from "../core/rows.js";
import type { LinkSettings } from "../core/settings/links.js";
import { Tally } from "../math/tally.js";
import { artistWalk, listenerCounts, type ArtistWalk } from "./histories.js";
import type { Station } from "./stations.js";

/** One shared listener would be one person's history, for anyone to read. */
export function minSharedListeners({ minSeedListeners }: Pick<LinkSettings, "minSeedListeners">): number {
  return Math.min(2, minSeedListeners);
}

/** A row per artist, with as many entries as `counts` says: its listeners. */
function audiences(walk: ArtistWalk, listenerCount: number, counts: Uint32Array): Rows {
  const rowCount = counts.length;
  const offsets = new Uint32Array(rowCount + 1);
  for (let row = 0; row < rowCount; row++) offsets[row + 1] = offsets[row] + counts[row];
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

/** The `limit` of `seen` with the largest totals, ascending. Of those tied at the cut, the first seen stay. */
function mostShared(tally: Tally, seen: Uint32Array, trials: number, limit: number): Uint32Array {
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
 * A child needs as many listeners as a seed does.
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
  const counts = listenerCounts(entities, listeners);
  const listenersOf = audiences(walk, listeners.offsets.length - 1, counts.subarray(0, artists.end));
  const minShared = minSharedListeners(settings);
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
    const { touched, values, size } = tally;
    let kept = 0;
    const seen = new Uint32Array(size);
    for (let at = 0; at < size; at++)
      if (values[touched[at]] >= minShared && counts[touched[at]] >= settings.minSeedListeners)
        seen[kept++] = touched[at];
    const items = mostShared(tally, seen.subarray(0, kept), trials, settings.maxSeedCandidates);
    const hits = items.map((item) => tally.values[item]);
    const exposure = new Float64Array(items.length).fill(trials);
    if (items.length > 0)
      stations.push({ parent: seed, source: byTrack ? "listens" : "artist-listens", items, hits, exposure });
  }
  return stations;
}
