import { cached } from "../../core/cached.js";
import type { Correction } from "../../core/counts.js";
import type { Registry } from "../../core/entities.js";
import { KINDS, type Kind } from "../../core/kinds.js";
import { foldName } from "../../text/names.js";
import { ArtistResolver, isCatalogued } from "./artists.js";
import { genresByVote } from "./genres.js";
import type { Mention } from "./mention.js";
import { RegistryUpdate } from "./registry.js";
import { Drafts, type Draft } from "./drafts.js";
import { formatNames, resolveStations, type StationMention } from "./stations.js";
import { TrackResolver } from "./tracks.js";

export interface Identities {
  draftsByKind: Record<Kind, Drafts>;
  /** Every draft by its index: the build's entities, then those seen only outside the window. */
  drafts: Draft[];
  entityCount: number;
  /** A format's stations and a genre's artists. */
  members: Map<Draft, Set<Draft>>;
  registry: Registry;
}

/** A format or genre, and a station or artist that belongs to it. */
type Membership = [group: Draft, member: Draft];

function markInBuild(mentions: Mention[], stations: StationMention[]): void {
  for (const { station, inBuild } of stations) if (station && inBuild) station.draft.survivor.inBuild = true;
  for (const { track, artists, inBuild, cause } of mentions) {
    if (!inBuild || cause) continue;
    if (track) track.draft.survivor.inBuild = true;
    const credited = track ? track.draft.survivor.performers : artists?.map(({ draft }) => draft.survivor);
    for (const artist of credited ?? []) artist.inBuild = true;
  }
}

function correctPerformers(
  { Track, Artist }: Identities["draftsByKind"],
  corrections: readonly Correction[],
): void {
  for (const correction of corrections) {
    if (correction.type !== "performers") continue;
    const track = Track.find(correction.trackKey);
    const performers = correction.artistKeys.flatMap((key) => Artist.find(key) ?? []);
    if (!track || performers.length === 0) continue;
    track.performers = [...new Set(performers)];
    track.performersSettled = true;
  }
}

/** An artist's genres come from an editor, else from `--artists`, else from its tracks in `--tracks`. */
function assignGenres(
  draftsByKind: Identities["draftsByKind"],
  mentions: Mention[],
  corrections: readonly Correction[],
): Membership[] {
  // A survivor's own rows come first, and then its duplicates' in the order of their merges. The first details win.
  const mergeOrder = ({ artists }: Mention): number =>
    artists?.[0].draft.survivor.formerKeys?.indexOf(artists[0].draft.key) ?? -1;
  /** The key of the artist, or of its duplicate, that the primary genre comes from. */
  const genreSource = new Map<Draft, string>();
  for (const { artists, details } of mentions
    .filter(isCatalogued)
    .sort((a, b) => mergeOrder(a) - mergeOrder(b))) {
    const artist = artists?.[0].draft.survivor;
    const genres = new Set([...(artist?.details?.genres ?? []), ...(details?.genres ?? [])]);
    if (artist && details?.genres?.length) cached(genreSource, artist, () => artists[0].draft.key);
    artist?.addDetails(details);
    if (artist?.details && genres.size > 0) artist.details.genres = [...genres];
  }
  const trackGenres = new Map<Draft, string[][]>();
  for (const { performers, details } of draftsByKind.Track.survivors()) {
    if (performers && details?.genres) cached(trackGenres, performers[0], () => []).push(details.genres);
  }
  for (const [artist, lists] of trackGenres) artist.addDetails({ genres: genresByVote(lists) });

  const primary = new Map<Draft, Draft>();
  for (const artist of draftsByKind.Artist.survivors().filter(({ inBuild }) => inBuild)) {
    const name = artist.details?.genres?.[0];
    if (name)
      primary.set(artist, draftsByKind.Genre.spell(draftsByKind.Genre.named(name), name, name, 1).draft);
  }
  const corrected = new Set<Draft>();
  const duplicates = new Set(
    corrections.flatMap((each) =>
      each.type === "merge" && each.entity.kind === "Artist" ? each.entity.key : [],
    ),
  );
  for (const correction of corrections) {
    const artist = correction.type === "genre" && draftsByKind.Artist.find(correction.artistKey);
    if (!artist) continue;
    const { artistKey, genreKey, genreName } = correction;
    // A duplicate's correction counts only where its survivor has no genre but the duplicate's.
    if (duplicates.has(artistKey) && primary.has(artist) && genreSource.get(artist) !== artistKey) continue;
    genreSource.set(artist, artistKey);
    const genre =
      draftsByKind.Genre.find(genreKey) ?? draftsByKind.Genre.derive(genreKey, genreName, genreKey);
    primary.set(artist, genre);
    corrected.add(artist);
  }
  for (const artist of corrected) {
    const [, ...others] = artist.details?.genres ?? [];
    artist.details = { ...artist.details, genres: [...new Set([primary.get(artist)!.name, ...others])] };
  }
  return [...primary].map(([artist, genre]) => [genre, artist]);
}

/** Turns every mention into the entity that it names, applies editors' corrections, and numbers the entities. */
export function resolveIdentities(
  { mentions, stations }: { mentions: Mention[]; stations: StationMention[] },
  stored: Registry,
  corrections: readonly Correction[],
): Identities {
  const draftsByKind = Object.fromEntries(
    KINDS.map((kind) => [kind, new Drafts(kind, stored)]),
  ) as Identities["draftsByKind"];
  const registry = new RegistryUpdate(stored);

  resolveStations(draftsByKind.Station, stations);
  draftsByKind.Station.correct(corrections);
  const stationNames = new Set(stations.flatMap(({ id, name }) => [foldName(id), foldName(name)]));
  const artists = new ArtistResolver(draftsByKind.Artist, mentions, { stationNames, corrections, registry });
  registry.record(draftsByKind.Artist);
  new TrackResolver(draftsByKind.Track, artists, registry, stationNames).resolve(mentions, corrections);
  correctPerformers(draftsByKind, corrections);
  markInBuild(mentions, stations);

  const memberships = assignGenres(draftsByKind, mentions, corrections);
  for (const [station, names] of formatNames(stations)) {
    for (const name of names)
      memberships.push([
        draftsByKind.Format.spell(draftsByKind.Format.named(name), name, name, 1).draft,
        station,
      ]);
  }
  draftsByKind.Format.correct(corrections);
  draftsByKind.Genre.correct(corrections);
  const members = new Map<Draft, Set<Draft>>();
  for (const [{ survivor: group }, member] of memberships.filter(([, { inBuild }]) => inBuild)) {
    group.inBuild = true;
    cached(members, group, () => new Set()).add(member);
  }
  for (const kind of KINDS) if (kind !== "Artist") registry.record(draftsByKind[kind]);

  const sorted = KINDS.flatMap((kind) =>
    draftsByKind[kind].survivors().sort((a, b) => (a.key < b.key ? -1 : 1)),
  );
  const entities = sorted.filter(({ inBuild }) => inBuild);
  const drafts = entities.concat(sorted.filter(({ inBuild }) => !inBuild));
  drafts.forEach((draft, index) => (draft.index = index));
  return { draftsByKind, drafts, entityCount: entities.length, members, registry: registry.finish() };
}
