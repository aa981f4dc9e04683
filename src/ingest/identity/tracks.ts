import { cached } from "../../core/cached.js";
import type { Correction } from "../../core/counts.js";
import { CAUSE } from "../causes.js";
import {
  derivedKey,
  foldName,
  identityOfSlug,
  isVietnamese,
  slugOf,
  titleIdentity,
  titleSlug,
} from "../../text/names.js";
import { parseTitle, type Title } from "../../text/titles.js";
import type { ArtistResolver } from "./artists.js";
import { CreditSplitter } from "./credits.js";
import { isCommonplace } from "./works.js";
import type { Mention } from "./mention.js";
import { creditFault, titleFault } from "./not-music.js";
import type { RegistryUpdate } from "./registry.js";
import type { Draft, Drafts, Spelling } from "./drafts.js";

/** The tracks that one artist leads. */
interface Discography {
  /** What their derived keys begin with, now and in earlier builds. */
  stem: string;
  earlierStems: string[];
  /** Whether the registry has been told that keys derive from the stem. */
  isNoted?: boolean;
  /** By the identity of the title. A tagged title that has an id is also listed in full, after `=`. */
  tracks: Map<string, Draft>;
}

/** The share of a track's plays that must credit a guest. */
const GUEST_SHARE = 0.5;
/** The share of its plays that must credit an artist whom some of them put first. */
const LEAD_SHARE = 0.2;
/** Where this many credits of a source have titles such as `Song (98)`, the digits are its way to give the year. */
const YEAR_CONVENTION_CREDITS = 10;
const TWO_DIGITS = /^(.+?) ?[([](\d\d)[)\]]$/;

const stemOf = (artist: Draft): string => (artist.hasId ? derivedKey("Artist", artist.name) : artist.key);

/** Decides which track each mention names. Without an id, a track is its lead artist and its title. */
export class TrackResolver {
  private readonly discographies = new Map<Draft, Discography>();
  /** Tracks of one credit share one list, which is never changed in place. */
  private readonly performersByCredit = new Map<Spelling[], Draft[]>();
  private readonly artistAliases: Map<string, string[]>;
  /** By a title and the artists of a joint credit, in any order. */
  private readonly jointTracks = new Map<string, Draft>();
  /** A leader's bands and a band's leader, under either of which a song may be logged. */
  private readonly kin = new Map<Draft, Draft[]>();
  private readonly vietnamese = new Set<Draft | undefined>();
  private hasIds = false;
  private numbered = new Set<Mention>();

  constructor(
    private readonly drafts: Drafts,
    private readonly artists: ArtistResolver,
    private readonly registry: RegistryUpdate,
    private readonly stationNames: ReadonlySet<string>,
  ) {
    this.artistAliases = registry.aliasesOf("Artist");
  }

  resolve(mentions: Mention[], corrections: readonly Correction[]): void {
    this.numbered = findNumbered(mentions);
    for (const { artist, title, artists } of mentions)
      if (isVietnamese(artist) || isVietnamese(title)) this.vietnamese.add(artists?.[0].draft.survivor);
    for (const { name, survivor: band } of this.artists.drafts.byKey.values()) {
      const leaderName = CreditSplitter.leaderOf(name);
      const leader = leaderName && this.artists.drafts.findNamed(leaderName)?.survivor;
      if (!leader) continue;
      cached(this.kin, band, () => []).push(leader);
      cached(this.kin, leader, () => []).push(band);
    }
    const withId = mentions.filter(({ trackId }) => trackId);
    this.hasIds = withId.length > 0;
    for (const mention of withId) if (mention.artists) mention.track = this.withId(mention, mention.artists);
    for (const mention of withId.filter(({ artists }) => !artists)) {
      const draft = this.drafts.byKey.get(mention.trackId);
      if (draft) mention.track = { draft, written: "", shown: "", weight: 0 };
      mention.cause = draft ? 0 : mention.cause || CAUSE.unknownTrack;
    }
    // Shorter credits go first, so that a longer one finds the track under any of its artists.
    const sizeOf = ({ artists, title }: Mention): number =>
      (artists?.length ?? 0) + (/f(?:ea)?t/i.test(title) ? 0.5 : 0);
    // An old key that two tracks claim goes to the first, so artists that were split off come after the others.
    const isSplitOff = ({ artists }: Mention): number => Number(artists?.[0].draft.splitFrom !== undefined);
    const withoutId = mentions.filter(({ trackId, cause }) => !trackId && !cause);
    const places = withoutId.map((mention) => 4 * sizeOf(mention) + isSplitOff(mention));
    for (const at of [...places.keys()].sort((a, b) => places[a] - places[b])) {
      const mention = withoutId[at];
      const { artists, title, origin, listened } = mention;
      if (!artists) mention.cause = creditFault(title, this.stationNames) || CAUSE.noArtist;
      else if (origin === "log" && !listened) mention.cause = titleFault(mention, this.stationNames);
      if (artists && title && !mention.cause) mention.track = this.byName(mention, artists);
    }
    for (const { track, details } of mentions) track?.draft.addDetails(details);
    if (this.registry.isUpgrading) this.noteJoinedCredits();
    this.drafts.correct(corrections, {
      keyOf: (alias, from) => derivedKey("Track", alias, from.performers?.[0].name),
      namesake: ({ name, leadKey = "" }, own) => {
        const lead = own?.performers?.[0] ?? this.artists.drafts.find(leadKey);
        return lead && this.discography(lead).tracks.get(titleIdentity(parseTitle(name).name));
      },
    });
  }

  /** A credit may have had a track of its own. Blocks of its artists must outlast the vote on the joined track's. */
  private noteJoinedCredits(): void {
    const byTrack = new Map<Draft, Draft[][]>();
    for (const { draft, credited } of this.drafts.spellings)
      if (
        credited &&
        (credited.length > 1 || draft.performers?.length !== 1 || draft.performers[0] !== credited[0])
      )
        cached(byTrack, draft, () => []).push(credited);
    for (const [track, credits] of byTrack) {
      const isSure = (artist: Draft): boolean =>
        track.hasId ? track.performers!.includes(artist) : credits.every((credit) => credit.includes(artist));
      for (const artist of new Set(credits.flat()))
        if (!isSure(artist)) this.registry.notePart(artist, track);
    }
  }

  private discography(artist: Draft): Discography {
    return cached(this.discographies, artist, () => {
      const stem = stemOf(artist);
      if (this.registry.stored.size === 0) return { stem, earlierStems: [], tracks: new Map() };
      const candidates = [
        stem,
        ...(this.artistAliases.get(artist.key) ?? []),
        this.registry.stored.get(`Artist:${artist.key}`) ?? stem,
        ...(this.registry.isUpgrading ? (artist.formerKeys ?? []) : []).flatMap((key) => [
          key,
          this.registry.stored.get(`Artist:${key}`) ?? key,
        ]),
        stem.split("~")[0],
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

  private withId(mention: Mention, credited: Spelling[]): Spelling {
    const { trackId, title: written, origin } = mention;
    const draft = this.drafts.withId(trackId);
    const title = parseTitle(written, this.numbered.has(mention));
    draft.performers ??= this.performersOf(credited, title);
    draft.performersSettled = true;
    if (written) {
      const lead = credited[0].draft.survivor;
      const { tracks, earlierStems } = this.discography(lead);
      const slug = titleSlug(title.name, this.vietnamese.has(lead));
      const identity = identityOfSlug(slug);
      if (!draft.song) Object.assign(draft, { name: written, song: songOf(title, identity) });
      // Rows without an id go to the first id listed for their title, or rather to the first untagged one.
      const rival = tracks.get(identity);
      if (title.name !== written) cached(tracks, `=${foldName(written)}`, () => draft);
      if (!rival || (title.name === written && tracks.get(`=${foldName(rival.name)}`) === rival)) {
        tracks.set(identity, draft);
      }
      addEarlierKeys(draft, earlierStems, title, slug);
    }
    return this.drafts.spell(draft, written, written, origin === "catalogue" ? Number.MAX_SAFE_INTEGER : 0);
  }

  /** The track of this title that another artist of the credit has, or the lead's band or leader. */
  private underOthers([lead, ...guests]: Draft[], identity: string, isrc?: string): Draft | undefined {
    return [...guests, ...(this.kin.get(lead) ?? [])]
      .map((other) => this.discographies.get(other)?.tracks.get(identity))
      .find((track) => {
        const isOtherRecording = isrc && (track?.details?.isrc ?? isrc) !== isrc;
        return track?.performers?.includes(lead) || (track && !isOtherRecording && !isCommonplace(identity));
      });
  }

  private byName(mention: Mention, credited: Spelling[]): Spelling {
    const { title: written, details } = mention;
    const title = parseTitle(written, this.numbered.has(mention));
    const performers = this.performersOf(credited, title);
    const [lead, ...guests] = performers;
    const discography = this.discography(lead);
    const { stem, earlierStems, tracks } = discography;
    const slug = titleSlug(title.name, this.vietnamese.has(lead));
    const identity = identityOfSlug(slug);
    const key = `${stem}/${slug}`;
    const joint =
      guests.length > 0 && [identity, ...performers.map((artist) => artist.key).sort()].join("\n");

    let draft =
      (title.name === written || !this.hasIds ? undefined : tracks.get(`=${foldName(written)}`)) ??
      (joint ? this.jointTracks.get(joint) : undefined) ??
      tracks.get(identity) ??
      (joint || this.kin.has(lead) ? this.underOthers(performers, identity, details?.isrc) : undefined);
    if (!draft) {
      draft = this.drafts.derive(key, title.name, lead.key);
      draft.performers = performers;
      draft.song = songOf(title, identity);
      if (!discography.isNoted) this.registry.noteTracksUnder(stem);
      discography.isNoted = true;
    }
    tracks.set(identity, tracks.get(identity) ?? draft);
    if (joint && !this.jointTracks.has(joint)) this.jointTracks.set(joint, draft);
    // The lead's own track of this title may have had these plays, and so these guests.
    if (this.registry.isUpgrading && tracks.get(identity) !== draft)
      for (const guest of guests) this.registry.notePart(guest, tracks.get(identity)!);
    const isLedByOther = draft.performers?.[0] !== lead;
    if (!draft.hasId) {
      if (joint || isLedByOther)
        draft.performers = [...new Set([...(draft.performers ?? []), ...performers])];
      draft.alsoKnownBy(key);
      if (details?.isrc) draft.addDetails({ isrc: details.isrc });
    }
    addEarlierKeys(draft, earlierStems, title, slug);
    return this.drafts.spell(draft, written, title.name, 0, performers);
  }
}

/** Earlier builds may have had the track under other stems, and without the marks or the number of its title. */
function addEarlierKeys(track: Draft, stems: string[], { name }: Title, slug: string): void {
  if (stems.length === 0) return;
  const mayDiffer = /[^ -~]|\d\d/.test(name);
  const plain = mayDiffer
    ? slugOf(name.replace(/(?: ?\(\d\d\)| ?\[\d\d\]| [-–—] \d\d)(?=$| [-([])/g, ""))
    : slug;
  for (const stem of stems) for (const each of [slug, plain]) track.alsoKnownBy(`${stem}/${each}`);
}

/** The mentions of a series such as `Study (10)` and `Study (11)`, whose numbers are not years. */
function findNumbered(mentions: Mention[]): Set<Mention> {
  const creditsBySource = new Map<number, Set<string>>();
  const candidates = mentions.filter(({ title }) => /\d\d[)\]]$/.test(title) && TWO_DIGITS.test(title));
  for (const { source, artist } of candidates) cached(creditsBySource, source, () => new Set()).add(artist);
  const nameOf = ({ artists }: Mention, title: string): string =>
    `${artists?.[0].draft.key}/${slugOf(title)}`;
  const series = new Map<string, Mention[]>();
  for (const mention of candidates) {
    const [, head, digits] = TWO_DIGITS.exec(mention.title)!;
    // Logs hold few songs from the 1930s, and none from the 2030s.
    if (creditsBySource.get(mention.source)!.size < YEAR_CONVENTION_CREDITS || digits[0] === "3")
      cached(series, nameOf(mention, head), () => []).push(mention);
  }
  const numbersOf = (some: Mention[]): number => new Set(some.map(({ title }) => title.slice(-3, -1))).size;
  for (const [name, parts] of series) if (numbersOf(parts) < 2) series.delete(name);
  // Beside the plain title, they are years on which the logs disagree.
  for (const mention of series.size > 0 ? mentions : []) series.delete(nameOf(mention, mention.title));
  return new Set([...series.values()].flat());
}

function songOf({ name, song }: Title, identity: string): string {
  return song === name ? identity : titleIdentity(song);
}

/**
 * Puts first the artist that most plays do, and keeps a few plays of a duet from giving its guests to a solo hit.
 * Call this once the spellings have their plays.
 */
export function dropRareGuests({ spellings }: Drafts): void {
  const contested = new Map<Draft, Spelling[]>();
  for (const spelling of spellings) {
    const track = spelling.draft.survivor;
    if (!track.performersSettled && track.performers?.[1]) cached(contested, track, () => []).push(spelling);
  }
  const playsOf = (some: Spelling[]): number => some.reduce((plays, { weight }) => plays + weight, 0);
  for (const [track, all] of contested) {
    const leads = new Map<Draft | undefined, number>();
    for (const { credited, weight } of all)
      leads.set(credited?.[0], (leads.get(credited?.[0]) ?? 0) + weight);
    const performers = track.performers ?? [];
    const ledBy = (artist: Draft): number => leads.get(artist) ?? 0;
    const lead = performers.reduce((most, artist) => (ledBy(artist) > ledBy(most) ? artist : most));
    const isKept = (artist: Draft): boolean =>
      playsOf(all.filter(({ credited }) => credited?.includes(artist))) >=
      (leads.has(artist) ? LEAD_SHARE : GUEST_SHARE) * playsOf(all);
    track.performers = [lead, ...performers.filter((artist) => artist !== lead && isKept(artist))];
  }
}
