import type { LRUCache } from "lru-cache";
import { boundedCache, cached, textBytes } from "../core/cached.js";
import { titleIdentity, untaggedIdentity } from "../text/names.js";
import { parseTitle } from "../text/titles.js";
import type { Graph } from "./graph.js";

const CACHED_TITLE_MEGABYTES = 16;

/** What tells one title from another: as a recording, as a song, and as a song without its last bracket. */
interface TitleIdentities {
  recording: string;
  song: string;
  untagged: string | undefined;
}

function parsedTitles(): LRUCache<string, TitleIdentities> {
  return boundedCache(CACHED_TITLE_MEGABYTES, (_, title) => 3 * textBytes(title));
}

function identitiesOf({ asBuilt }: Graph, title: string): TitleIdentities {
  return cached(asBuilt.once(parsedTitles), title, () => {
    const { name, song } = parseTitle(title);
    return { recording: titleIdentity(name), song: titleIdentity(song), untagged: untaggedIdentity(name) };
  });
}

/** Files a track under each of its titles, as ingest compares them. */
export function fileByTitle(graph: Graph, byTitle: Map<string, Set<number>>, track: number): void {
  for (const title of graph.spellings(track))
    cached(byTitle, identitiesOf(graph, title).recording, () => new Set()).add(track);
}

function titlesByArtist(): Map<number, Map<string, Set<number>>> {
  return new Map();
}

function builtTitles({ asBuilt }: Graph, artist: number): Map<string, Set<number>> {
  return cached(asBuilt.once(titlesByArtist), artist, () => {
    const byTitle = new Map<string, Set<number>>();
    for (const track of asBuilt.tracksBy(artist)) fileByTitle(asBuilt, byTitle, track);
    return byTitle;
  });
}

/** The tracks of `artist` that ingest would take a row with this title for, the most played first. */
export function tracksTitled(graph: Graph, artist: number, title: string): number[] {
  const { recording } = identitiesOf(graph, title);
  const titled = [
    graph.overlay.titles,
    ...graph.builtMembers(artist).map((member) => builtTitles(graph, member)),
  ];
  return [...new Set(titled.flatMap((byTitle) => [...(byTitle.get(recording) ?? [])]))]
    .filter((track) => graph.survivor(track) === track && graph.performers(track).includes(artist))
    .sort((a, b) => graph.plays(b) - graph.plays(a) || a - b);
}

/** Groups the tracks that one artist leads by their titles, as the next build will. The build's groups stay together. */
function groupVersions(graph: Graph, lead: number): (track: number) => number {
  const tracks = graph.tracksBy(lead).filter((track) => graph.performers(track)[0] === lead);
  const joinedTo = new Map<number, number>();
  const firstOf = (track: number): number => (joinedTo.has(track) ? firstOf(joinedTo.get(track)!) : track);
  const join = (track: number, other = track): void => {
    if (firstOf(track) !== firstOf(other)) joinedTo.set(firstOf(track), firstOf(other));
  };
  const bySong = new Map<string | number | undefined, number>();
  for (const track of tracks) {
    const builtSongs = graph.builtMembers(track).map((member) => graph.data.entities.songs[member]);
    for (const song of [identitiesOf(graph, graph.name(track)).song, ...builtSongs]) {
      join(track, bySong.get(song));
      bySong.set(song, track);
    }
  }
  for (const track of tracks) join(track, bySong.get(identitiesOf(graph, graph.name(track)).untagged));
  return firstOf;
}

function versionsByLead(): Map<number, (track: number) => number> {
  return new Map();
}

/** A number that the versions of one song (live, remix, edit) share. Any other entity has its own. */
export function songOf(graph: Graph, entity: number): number {
  const { regrouped } = graph.overlay;
  const lead = regrouped.size > 0 ? graph.performers(entity).at(0) : undefined;
  if (lead !== undefined && regrouped.has(lead))
    return cached(graph.once(versionsByLead), lead, () => groupVersions(graph, lead))(entity);
  return graph.isProvisional(entity) ? entity : graph.data.entities.songs[entity];
}
