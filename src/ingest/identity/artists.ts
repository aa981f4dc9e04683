import { cached } from "../../core/cached.js";
import type { Correction } from "../../core/counts.js";
import { CAUSE } from "../causes.js";
import { derivedKey, foldName, formOf } from "../../text/names.js";
import { parseTitle } from "../../text/titles.js";
import { CreditSplitter, type CreditEvidence } from "./credits.js";
import { nameRighter, type WrittenCredit } from "./inversions.js";
import type { Mention } from "./mention.js";
import {
  creditFault,
  findConcertLabels,
  isNobody,
  nameBeforeDate,
  nameBeforeSuffix,
  withoutLiveLabel,
} from "./not-music.js";
import { Namesakes, type NameUse } from "./namesakes.js";
import type { RegistryUpdate } from "./registry.js";
import { songsOf } from "./works.js";
import type { Draft, Drafts, Spelling } from "./drafts.js";

/** A spelling in a catalogue outweighs any number of plays, and one in `--artists` outweighs one in `--tracks`. */
const LISTED_WEIGHT = { artists: 2 ** 46, tracks: 2 ** 36 };
/** No real credit is longer. One that is stays whole, since searching it for separators takes quadratic time. */
const MAX_CREDIT_LENGTH = 2000;

/** One distinct text of an artist column. */
interface Credit extends WrittenCredit, CreditEvidence {
  /** With inverted names put right, and without a concert date or label. */
  righted: string;
  /** It stands in a catalogue, so it is an artist whatever it looks like. */
  listed: boolean;
  cause: number;
  mentions: Mention[];
  names: string[];
  artists?: Spelling[];
}

const idName = (name: string): string => `${foldName(name)}\n${formOf(name)}`;

export function isCatalogued(mention: Mention): boolean {
  return mention.origin === "catalogue" && !mention.namesTrack;
}

/** An advert is one on the radio, but `Adverts` in a listening log is a band. */
function isExempt({ cause }: Credit, { listened, trackId }: Mention): boolean {
  // A track with an id stays in the catalogue whoever it is credited to.
  return cause === CAUSE.nobody ? trackId !== "" : listened;
}

function isArtist(credit: Credit): boolean {
  return !credit.cause || credit.mentions.some((mention) => isExempt(credit, mention));
}

/** A catalogue may list a band called `Unknown`. */
function isPlaceholder({ text, mentions }: Credit): boolean {
  const vouches = (mention: Mention): boolean => isCatalogued(mention) && /^(?:unknown|va)$/i.test(text);
  return (
    isNobody(text) &&
    !mentions.some((mention) => mention.origin === "seed" || mention.artistId || vouches(mention))
  );
}

/** Gives each credit its names, or the cause for which it is no artist. */
function readCredits(all: Credit[], mentions: Mention[], stationNames: ReadonlySet<string>): CreditSplitter {
  const credits = all.filter(({ text }) => text.length <= MAX_CREDIT_LENGTH);
  const right = nameRighter(credits);
  const doubtful = credits.filter(({ certain, listed }) => !certain && !listed);
  const concerts = new Set(
    findConcertLabels(
      doubtful.map(({ text }) => text),
      mentions,
    ),
  );
  for (const credit of credits) if (!credit.certain) credit.righted = withoutLiveLabel(credit.text);
  for (const credit of doubtful)
    credit.cause = concerts.has(credit.text) ? CAUSE.concert : creditFault(credit.righted, stationNames);
  for (const credit of credits) {
    if (isPlaceholder(credit)) credit.cause = CAUSE.nobody;
    if (!credit.cause) credit.righted = right({ text: credit.righted, source: credit.source });
  }
  const splitter = new CreditSplitter(
    credits
      .filter(({ cause }) => !cause)
      .map(({ righted, titles, certain, mentions }) => ({ text: righted, titles, certain, mentions })),
  );
  for (const credit of doubtful) {
    const { cause, righted } = credit;
    const name = cause === CAUSE.concert ? nameBeforeDate(righted) : !cause && nameBeforeSuffix(righted);
    if (!name || !splitter.split(name).every((part) => splitter.standsAlone(part))) continue;
    const suffix = righted.slice(name.length);
    const isLabel = (): boolean =>
      splitter.split(righted).length === splitter.split(name).length &&
      // `Desire LIVE` is as likely a song in the wrong column.
      ((/^ live/i.test(suffix) && name.includes(" ")) || splitter.hasAnyOf(name, songsOf(credit.mentions)));
    if (cause || isLabel()) Object.assign(credit, { righted: name, cause: 0 });
  }
  for (const credit of credits)
    credit.names = credit.cause ? [credit.righted] : splitter.split(credit.righted);
  return splitter;
}

/** Keeps the keys and blocks of a time when a label was part of a name, and any near spelling could cut a credit. */
function followOtherCuts({ text, names, artists }: Credit, splitter: CreditSplitter): void {
  if (!artists || text.length > MAX_CREDIT_LENGTH) return;
  for (const run of names[0] === text ? [] : [text, ...CreditSplitter.runsOf(text)]) {
    const first = names.includes(run) ? -1 : names.findIndex((name) => run.startsWith(name));
    artists[first]?.draft.alsoKnownBy(derivedKey("Artist", run));
  }
  for (const { shown, draft } of artists)
    for (const part of splitter.mistakableParts(shown)) draft.alsoKnownBy(derivedKey("Artist", part));
}

function* nameUses(credits: Credit[]): Generator<NameUse> {
  for (const { names, mentions } of credits.filter(
    (credit) => isArtist(credit) || credit.certain || credit.listed,
  ))
    for (const name of names) yield { name, mentions };
}

/** Decides which artists each mention credits. */
export class ArtistResolver {
  private readonly credits = new Map<string, Credit>();
  private readonly idSpellings = new Map<string, Spelling[]>();
  /** Where several ids have names that differ only a little, the closest takes the rows that have no id. */
  private readonly idByFoldedName = new Map<string, Draft>();
  private readonly namesakes: Namesakes;

  constructor(
    readonly drafts: Drafts,
    mentions: Mention[],
    {
      stationNames,
      corrections,
      registry,
    }: { stationNames: ReadonlySet<string>; corrections: readonly Correction[]; registry: RegistryUpdate },
  ) {
    const credits = this.gatherCredits(mentions, corrections);
    const splitter = readCredits(credits, mentions, stationNames);
    this.namesakes = new Namesakes(nameUses(credits), registry);
    drafts.namesakes = this.namesakes;

    for (const mention of mentions) if (mention.artistId) mention.artists = this.withId(mention);
    for (const mention of mentions) if (mention.origin === "seed") mention.artists ??= this.seedById(mention);
    // The most titled spelling comes first, and so gives the key.
    for (const credit of credits) if (credit.titles > 0 && isArtist(credit)) this.artistsOf(credit);
    for (const mention of mentions.filter(({ artists }) => !artists)) {
      const credit = this.credits.get(mention.artist);
      if (credit?.cause && !isExempt(credit, mention)) mention.cause = credit.cause;
      else if (credit) mention.artists = this.artistsOf(credit);
    }
    if (registry.isUpgrading) for (const credit of credits) followOtherCuts(credit, splitter);
    drafts.correct(corrections);
  }

  /** The artists of a title's `(feat. …)` tag. */
  guests(text: string): Spelling[] {
    return this.credits.get(text)?.artists ?? [];
  }

  private gatherCredits(mentions: Mention[], corrections: readonly Correction[]): Credit[] {
    const note = (text: string, mention: Mention): Credit => {
      const credit = cached(this.credits, text, () => ({
        text,
        source: mention.source,
        righted: text,
        titles: 0,
        certain: false,
        listed: false,
        cause: 0,
        mentions: [],
        names: [text],
      }));
      credit.mentions.push(mention);
      return credit;
    };
    for (const mention of mentions) {
      const guests = /\bf(?:ea)?t|[fw]\//i.test(mention.title) && parseTitle(mention.title).guests;
      if (guests) note(guests, mention).titles++;
      if (!mention.artist) continue;
      const credit = note(mention.artist, mention);
      credit.certain ||= mention.artistId !== "" || mention.origin === "seed" || isCatalogued(mention);
      credit.listed ||= mention.origin === "catalogue";
      if (!mention.artistId && mention.origin !== "seed") credit.titles++;
    }
    for (const correction of corrections) {
      if (correction.type !== "split" && correction.type !== "rename") continue;
      const credit = this.credits.get(correction.type === "split" ? correction.alias : correction.name);
      if (credit && correction.entity.kind === "Artist") credit.certain = true;
    }
    return [...this.credits.values()].sort((a, b) => b.titles - a.titles || (a.text < b.text ? -1 : 1));
  }

  private withId(mention: Mention): Spelling[] {
    const { artistId, artist } = mention;
    return cached(this.idSpellings, `${artistId}\n${artist}`, () => {
      const draft = this.drafts.withId(artistId);
      const shown = this.credits.get(artist)?.righted ?? "";
      if (shown) {
        if (draft.name === draft.key) draft.name = shown;
        cached(this.idByFoldedName, idName(shown), () => this.drafts.named(shown, draft));
      }
      return [this.drafts.spell(draft, artist, shown, isCatalogued(mention) ? Number.MAX_SAFE_INTEGER : 0)];
    });
  }

  /** A `seed_artist` column may hold ids. */
  private seedById({ artist }: Mention): Spelling[] | undefined {
    const isId =
      this.drafts.byKey.has(artist) && !this.drafts.findNamed(artist) && !this.credits.get(artist)?.titles;
    return isId ? [this.drafts.spell(this.drafts.withId(artist), "")] : undefined;
  }

  private artistsOf(credit: Credit): Spelling[] {
    if (credit.artists) return credit.artists;
    const { names, mentions } = credit;
    const weight = mentions.some(isCatalogued)
      ? LISTED_WEIGHT.artists
      : credit.listed
        ? LISTED_WEIGHT.tracks
        : 0;
    credit.artists = names.map((name) => {
      const draft =
        (this.idByFoldedName.size > 0 ? this.idByFoldedName.get(idName(name)) : undefined) ??
        this.drafts.named(name);
      const written = names.length === 1 ? credit.text : name;
      return this.drafts.spell(draft, written, name, written === name ? weight : 0);
    });
    // Other data may have cut this credit differently, and the keys issued then must still lead somewhere.
    const [{ draft: lead }] = credit.artists;
    const wholeKey = this.namesakes.derivedKey(credit.righted);
    if (names[0] !== credit.righted) lead.alsoKnownBy(wholeKey);
    const earlierLead = names.length === 1 && this.drafts.stored.get(`Artist:${wholeKey}`);
    if (earlierLead) {
      const partKeys = CreditSplitter.looseParts(credit.righted).map((part) => derivedKey("Artist", part));
      if (partKeys[0] === earlierLead) for (const key of partKeys) lead.alsoKnownBy(key);
    }
    return credit.artists;
  }
}
