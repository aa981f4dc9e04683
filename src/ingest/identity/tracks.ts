import { cached } from "../../core/cached.js";
import type { Correction } from "../../core/counts.js";
import { CAUSE } from "../causes.js";
import { derivedKey, foldName, identityOf, identityOfSlug, slugOf } from "../../text/names.js";
import { parseTitle, type Title } from "../../text/titles.js";
import type { ArtistResolver } from "./artists.js";
import type { Mention } from "./mention.js";
import { creditFault, titleFault } from "./not-music.js";
import type { RegistryUpdate } from "./registry.js";
import type { Draft, Drafts, Spelling } from "./drafts.js";

/** The tracks that one artist leads. */
interface Discography {
  /** What their derived keys begin with, now and in earlier builds. */
  stem: string;
  earlierStems: string[];
  /** By the identity of the title. A tagged title that has an id is also listed in full, after `=`. */
  tracks: Map<string, Draft>;
}

/** The share of a track's plays that must credit a guest. */
const GUEST_SHARE = 0.5;

const stemOf = (artist: Draft): string => (artist.hasId ? derivedKey("Artist", artist.name) : artist.key);

/** Decides which track each mention names. Without an id, a track is its lead artist and its title. */
export class TrackResolver {
  private readonly discographies = new Map<Draft, Discography>();
  /** Tracks of one credit share one list, which is never changed in place. */
  private readonly performersByCredit = new Map<Spelling[], Draft[]>();
  private readonly artistAliases: Map<string, string[]>;

  constructor(
    private readonly drafts: Drafts,
    private readonly artists: ArtistResolver,
    private readonly registry: RegistryUpdate,
    private readonly stationNames: ReadonlySet<string>,
  ) {
    this.artistAliases = registry.aliasesOf("Artist");
  }

  resolve(mentions: Mention[], corrections: readonly Correction[]): void {
    const withId = mentions.filter(({ trackId }) => trackId);
    for (const mention of withId) if (mention.artists) mention.track = this.withId(mention, mention.artists);
    for (const mention of withId.filter(({ artists }) => !artists)) {
      const draft = this.drafts.byKey.get(mention.trackId);
      if (draft) mention.track = { draft, written: "", shown: "", weight: 0 };
      mention.cause = draft ? 0 : mention.cause || CAUSE.unknownTrack;
    }
    // Solo credits go first, so that an artist who also has the track alone is its lead.
    const isJoint = ({ artists }: Mention): number => Number(artists?.length !== 1);
    // An old key that two tracks claim goes to the first, so artists that were split off come after the others.
    const isSplitOff = ({ artists }: Mention): number => Number(artists?.[0].draft.splitFrom !== undefined);
    const withoutId = mentions.filter(({ trackId, cause }) => !trackId && !cause);
    for (const mention of withoutId.sort(
      (a, b) => isJoint(a) - isJoint(b) || isSplitOff(a) - isSplitOff(b),
    )) {
      const { artists, title, origin } = mention;
      if (!artists) mention.cause = creditFault(title, this.stationNames) || CAUSE.noArtist;
      else if (origin === "log") mention.cause = titleFault(mention, this.stationNames);
      if (artists && title && !mention.cause) mention.track = this.byName(mention, artists);
    }
    for (const { track, details } of mentions) track?.draft.addDetails(details);
    this.drafts.correct(corrections, {
      keyOf: (alias, from) => derivedKey("Track", alias, from.performers?.[0].name),
      namesake: ({ name, leadKey = "" }, own) => {
        const lead = own?.performers?.[0] ?? this.artists.drafts.find(leadKey);
        return lead && this.discography(lead).tracks.get(identityOf(parseTitle(name).name));
      },
    });
  }

  private discography(artist: Draft): Discography {
    return cached(this.discographies, artist, () => {
      const stem = stemOf(artist);
      const candidates = [
        stem,
        ...(this.artistAliases.get(artist.key) ?? []),
        this.registry.stored.get(`Artist:${artist.key}`) ?? stem,
        stemOf(artist.splitFrom ?? artist),
        ...(artist.splitFrom?.formerKeys ?? []),
      ];
      const earlierStems = [...new Set(candidates)].filter((each) => this.registry.hadTracksUnder(each));
      return { stem, earlierStems, tracks: new Map() };
    });
  }

  private performersOf(credited: Spelling[], { guests }: Title): Draft[] {
    const draftsOf = (spellings: Spelling[]): Draft[] => [
      ...new Set(spellings.map(({ draft }) => draft.survivor)),
    ];
    if (guests) return draftsOf([...credited, ...this.artists.guests(guests)]);
    return cached(this.performersByCredit, credited, () => draftsOf(credited));
  }

  private withId({ trackId, title: written, origin }: Mention, credited: Spelling[]): Spelling {
    const draft = this.drafts.withId(trackId);
    const title = parseTitle(written);
    draft.performers ??= this.performersOf(credited, title);
    draft.performersSettled = true;
    if (written) {
      const { tracks, earlierStems } = this.discography(credited[0].draft.survivor);
      const slug = slugOf(title.name);
      const identity = identityOfSlug(slug);
      if (!draft.song) Object.assign(draft, { name: written, song: songOf(title, identity) });
      // Rows without an id go to the first id listed for their title, or rather to the first untagged one.
      const rival = tracks.get(identity);
      if (title.name !== written) cached(tracks, `=${foldName(written)}`, () => draft);
      if (!rival || (title.name === written && tracks.get(`=${foldName(rival.name)}`) === rival)) {
        tracks.set(identity, draft);
      }
      for (const stem of earlierStems) draft.alsoKnownBy(`${stem}/${slug}`);
    }
    return this.drafts.spell(draft, written, written, origin === "catalogue" ? Number.MAX_SAFE_INTEGER : 0);
  }

  private byName({ title: written }: Mention, credited: Spelling[]): Spelling {
    const title = parseTitle(written);
    const performers = this.performersOf(credited, title);
    const [lead, ...guests] = performers;
    const { stem, earlierStems, tracks } = this.discography(lead);
    const slug = slugOf(title.name);
    const identity = identityOfSlug(slug);
    const key = `${stem}/${slug}`;

    let draft =
      (title.name === written ? undefined : tracks.get(`=${foldName(written)}`)) ??
      tracks.get(identity) ??
      // The same artists in another order.
      guests
        .map((guest) => this.discography(guest).tracks.get(identity))
        .find((track) => track?.performers?.includes(lead));
    if (!draft) {
      draft = this.drafts.derive(key, title.name, lead.key);
      Object.assign(draft, { performers, song: songOf(title, identity) });
      this.registry.noteTracksUnder(stem);
    }
    tracks.set(identity, tracks.get(identity) ?? draft);
    if (!draft.hasId) {
      if (guests.length > 0) draft.performers = [...new Set([...(draft.performers ?? []), ...performers])];
      draft.alsoKnownBy(key);
    }
    for (const earlier of earlierStems) draft.alsoKnownBy(`${earlier}/${slug}`);
    return Object.assign(this.drafts.spell(draft, written, title.name), { credited: performers });
  }
}

function songOf({ name, song }: Title, identity: string): string {
  return song === name ? identity : identityOf(song);
}

/** A few plays of a duet must not give its guests to a solo hit. Call this once the spellings have their plays. */
export function dropRareGuests({ spellings }: Drafts): void {
  const contested = new Map<Draft, Spelling[]>();
  for (const spelling of spellings) {
    const track = spelling.draft.survivor;
    if (!track.performersSettled && track.performers?.[1]) cached(contested, track, () => []).push(spelling);
  }
  const playsOf = (some: Spelling[]): number => some.reduce((plays, { weight }) => plays + weight, 0);
  for (const [track, all] of contested) {
    const needed = GUEST_SHARE * playsOf(all);
    track.performers = track.performers?.filter(
      (artist, place) =>
        place === 0 || playsOf(all.filter(({ credited }) => credited?.includes(artist))) >= needed,
    );
  }
}
