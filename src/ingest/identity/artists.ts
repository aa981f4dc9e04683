import { cached } from "../../core/cached.js";
import type { Correction } from "../../core/counts.js";
import { CAUSE } from "../causes.js";
import { derivedKey, foldName } from "../../text/names.js";
import { parseTitle } from "../../text/titles.js";
import { CreditSplitter, type CreditEvidence } from "./credits.js";
import { nameRighter, type WrittenCredit } from "./inversions.js";
import type { Mention } from "./mention.js";
import { creditFault, findConcertLabels, nameBeforeDate } from "./not-music.js";
import type { Draft, Drafts, Spelling } from "./drafts.js";

/** One distinct text of an artist column. */
interface Credit extends WrittenCredit, CreditEvidence {
  /** With inverted names put right, and without a concert date. */
  righted: string;
  /** It stands in a catalogue, so it is an artist whatever it looks like. */
  listed: boolean;
  cause: number;
  artists?: Spelling[];
}

export function isCatalogued(mention: Mention): boolean {
  return mention.origin === "catalogue" && !mention.namesTrack;
}

/** Decides which artists each mention credits. */
export class ArtistResolver {
  private readonly credits = new Map<string, Credit>();
  private readonly idSpellings = new Map<string, Spelling[]>();
  /** Where several ids have names that differ only a little, the closest takes the rows that have no id. */
  private readonly idByFoldedName = new Map<string, Draft>();
  private readonly splitter: CreditSplitter;

  constructor(
    readonly drafts: Drafts,
    mentions: Mention[],
    { stationNames, corrections }: { stationNames: ReadonlySet<string>; corrections: readonly Correction[] },
  ) {
    const credits = this.gatherCredits(mentions, corrections);
    const right = nameRighter(credits);
    const doubtful = credits.filter(({ certain, listed }) => !certain && !listed);
    const concerts = findConcertLabels(
      doubtful.map(({ text }) => text),
      mentions,
    );
    for (const credit of doubtful) {
      credit.cause = concerts.includes(credit.text) ? CAUSE.concert : creditFault(credit.text, stationNames);
    }
    for (const credit of credits) if (!credit.cause) credit.righted = right(credit);
    this.splitter = new CreditSplitter(
      credits.filter(({ cause }) => !cause).map((credit) => ({ ...credit, text: credit.righted })),
    );
    for (const credit of credits.filter(({ cause }) => cause === CAUSE.concert)) {
      const name = nameBeforeDate(credit.text);
      if (name && this.splitter.split(name).every((part) => this.splitter.standsAlone(part))) {
        Object.assign(credit, { righted: name, cause: 0 });
      }
    }

    for (const mention of mentions) if (mention.artistId) mention.artists = this.withId(mention);
    for (const mention of mentions) if (mention.origin === "seed") mention.artists ??= this.seedById(mention);
    // The most titled spelling comes first, and so gives the key.
    for (const credit of credits) if (credit.titles > 0 && !credit.cause) this.artistsOf(credit);
    for (const mention of mentions.filter(({ artists }) => !artists)) {
      const credit = this.credits.get(mention.artist);
      if (credit?.cause) mention.cause = credit.cause;
      else if (credit) mention.artists = this.artistsOf(credit);
    }
    drafts.correct(corrections);
  }

  /** The artists of a title's `(feat. …)` tag. */
  guests(text: string): Spelling[] {
    return this.credits.get(text)?.artists ?? [];
  }

  private gatherCredits(mentions: Mention[], corrections: readonly Correction[]): Credit[] {
    const note = (text: string, source: number): Credit =>
      cached(this.credits, text, () => ({
        text,
        source,
        righted: text,
        titles: 0,
        certain: false,
        listed: false,
        cause: 0,
      }));
    for (const mention of mentions) {
      const guests = /\bf(?:ea)?t|[fw]\//i.test(mention.title) && parseTitle(mention.title).guests;
      if (guests) note(guests, mention.source).titles++;
      if (!mention.artist) continue;
      const credit = note(mention.artist, mention.source);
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
        cached(this.idByFoldedName, foldName(shown), () => this.drafts.named(shown, draft));
      }
      return [this.drafts.spell(draft, artist, shown, isCatalogued(mention) ? Number.MAX_SAFE_INTEGER : 0)];
    });
  }

  /** A `seed_artist` column may hold ids. */
  private seedById({ artist }: Mention): Spelling[] | undefined {
    const isId =
      this.drafts.byKey.has(artist) && !this.drafts.isNamed(artist) && !this.credits.get(artist)?.titles;
    return isId ? [this.drafts.spell(this.drafts.withId(artist), "")] : undefined;
  }

  private artistsOf(credit: Credit): Spelling[] {
    if (credit.artists) return credit.artists;
    const names = this.splitter.split(credit.righted);
    credit.artists = names.map((name) => {
      const draft = this.idByFoldedName.get(foldName(name)) ?? this.drafts.named(name);
      return this.drafts.spell(draft, names.length === 1 ? credit.text : name, name);
    });
    // Other data may have cut this credit differently, and the keys issued then must still lead somewhere.
    const [{ draft: lead }] = credit.artists;
    const wholeKey = derivedKey("Artist", credit.righted);
    lead.alsoKnownBy(wholeKey);
    const earlierLead = names.length === 1 && this.drafts.stored.get(`Artist:${wholeKey}`);
    if (earlierLead) {
      const partKeys = CreditSplitter.looseParts(credit.righted).map((part) => derivedKey("Artist", part));
      if (partKeys[0] === earlierLead) for (const key of partKeys) lead.alsoKnownBy(key);
    }
    return credit.artists;
  }
}
