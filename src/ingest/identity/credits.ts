import { cached } from "../../core/cached.js";
import { formOf, identityOf } from "../../text/names.js";
import type { Mention } from "./mention.js";
import { isNobody } from "./not-music.js";
import { songsOf } from "./works.js";

/*
 * A credit is cut in three rounds, each needing more evidence than the last. Every pattern has one group, so that
 * `split` keeps the separators and neighbouring pieces can be put together again.
 */
/** Always joins two artists. `Little Feat` has no one after it. */
const FEATURING =
  /(\s*;\s*|\s[([](?:(?:en )?du(?:o|et) )?(?:with|avec)\s|,?\s[([]?(?:(?:feat|ft|vs)(?:\.\s*|\s)|featuring\s|[fwv]\/\s*)(?!feat(?:uring)?\b|ft\b|[fw]\/|[&/+(]|(?:and|with|x|vs\.?)\s)(?=\S))/i;
/** Usually joins two artists, but not in `AC/DC`. `Axwell /\ Ingrosso` has no slash. */
const SLASH = /(\s*(?:\/(?!\\)|(?<!\/)\\)\s*|\s[x×]\s(?![&/+x]\s|and\s|with\s))/i;
/** Usually part of one name, as in `Earth, Wind & Fire`. */
const AND = /(\s*,\s*(?:&\s|and\s)?|\s(?:&|\+|and|with|y|con)\s)/i;

const ANY_SEPARATOR = new RegExp([FEATURING, SLASH, AND].map(({ source }) => source).join("|"), "i");

/** With spaces round it, a slash or a small `x` joins two artists even if the data knows neither. */
const SPACED_SLASH = /\S{3} [/x×] \S{3}/;
const CONJUNCTION = /\s(?:&|\+|and|y)\s/i;

/** The second half of a name such as `Tom Petty & The Heartbreakers` or `Hank Williams, Jr.` */
const SECOND_HALF = /^(?:(?:the|his|her|their|los|las|la|sus?)\s|(?:[js]r|i+|inc|ltd)\.?$)/i;
const GENERATION = /^(?:[js]r|i+)\b/i;
/** Credited beside an artist, but nobody in particular. */
const EXTRAS = /^(?:others|cast|ensemble|company|chorus)$/i;
/** A joint credit on more titles than this starts to look like a standing act. */
const FEW_TITLES = 2;
/** Trying every run of a longer list would take cubic time, and no act has a name of more pieces. */
const MAX_RUN = 8;

export interface CreditEvidence {
  text: string;
  /** Different titles credited so. Unlike plays, these do not grow when exports overlap. */
  titles: number;
  /** A catalogue, an id or an editor says that this is one artist. */
  certain: boolean;
  mentions: readonly Mention[];
}

/** What the data says of one name, over all of its spellings. */
class NameFacts {
  certain = false;
  /** Titles on which it is written without a slash. */
  plainTitles = 0;
  slashedTitles = 0;
  /** Its commonest spelling without a slash. */
  plainSpelling: string | undefined;
  /** The slashed credits of which it is a part. */
  partOf: Set<NameFacts> | undefined;
  /** Each credit that bills it by itself. */
  readonly uses: { name: string; credit: CreditEvidence }[] = [];
  /** How slashed credits write it. */
  slashedNames: Set<string> | undefined;
  private knownSongs: Set<string> | undefined;
  private knownForms: Set<string> | undefined;

  get songs(): Set<string> {
    return (this.knownSongs ??= songsOf(this.uses.flatMap(({ credit }) => credit.mentions)));
  }

  get names(): string[] {
    return [...new Set([...this.uses.map(({ name }) => name), ...(this.slashedNames ?? [])])];
  }

  get forms(): Set<string> {
    return (this.knownForms ??= new Set(this.names.map(formOf)));
  }

  get titles(): number {
    return this.plainTitles + this.slashedTitles;
  }

  get standsAlone(): boolean {
    return this.certain || this.plainSpelling !== undefined;
  }
}

const partsOf = (text: string, separator: RegExp): string[] =>
  separator.test(text) ? text.split(separator).filter((part, at) => at % 2 === 0 && part) : [text];
const isPhrase = (name: string): boolean => name.includes(" ");

/** Cuts at every separator, except inside the longest runs of pieces that `isWhole` accepts. */
function cut(text: string, separator: RegExp, isWhole: (run: string) => boolean): string[] {
  if (!separator.test(text)) return text ? [text] : [];
  const pieces = text.split(separator);
  const parts: string[] = [];
  for (let start = 0; start < pieces.length;) {
    let end = Math.min(pieces.length, start + 2 * MAX_RUN - 1);
    while (end > start + 1 && !isWhole(pieces.slice(start, end).join(""))) end -= 2;
    parts.push(pieces.slice(start, end).join(""));
    start = end + 1;
  }
  return parts.filter(Boolean);
}

/** Tells joint credits from single names by how the rest of the data writes their parts. */
export class CreditSplitter {
  private readonly byIdentity = new Map<string, NameFacts>();
  private readonly bySpelling = new Map<string, NameFacts>();

  /** `credits` come with the most titled first. */
  constructor(credits: CreditEvidence[]) {
    for (const credit of credits) {
      const { text, titles, certain } = credit;
      if (certain) this.facts(text).certain = true;
      for (const billed of certain ? [text] : partsOf(text, FEATURING)) {
        const facts = this.facts(billed);
        const parts = partsOf(billed, SLASH);
        facts.uses.push({ name: billed, credit });
        if (parts.length > 1) {
          for (const name of parts) (this.facts(name).slashedNames ??= new Set()).add(name);
          facts.slashedTitles += titles;
          for (const part of parts) (this.facts(part).partOf ??= new Set()).add(facts);
        } else {
          facts.plainTitles += titles;
          facts.plainSpelling ??= billed;
        }
      }
    }
  }

  standsAlone(name: string): boolean {
    return this.facts(name).standsAlone;
  }

  /** Whether one of these songs is credited to the name. */
  hasAnyOf(name: string, songs: ReadonlySet<string>): boolean {
    const own = this.facts(name).songs;
    return [...songs].some((song) => own.has(song));
  }

  /** The parts of a name that stays whole, if a near spelling or a seeming slash could have cut it. */
  mistakableParts(name: string): string[] {
    if (name.includes("/\\")) return name.split("/\\");
    const parts = CreditSplitter.looseParts(name);
    return parts.length > 1 && parts.some((part) => this.isMistakable(part)) ? parts : [];
  }

  /** The artists of a credit, the lead first. */
  split(credit: string): string[] {
    if (!ANY_SEPARATOR.test(credit) && !/[)\]]$/.test(credit)) return [credit];
    const names = cut(credit, FEATURING, (run) => this.facts(run).certain)
      .map((billed) => (/[([]/.test(billed) ? billed : billed.replace(/[)\]]$/, "")))
      .flatMap((billed) => cut(billed, SLASH, (run) => this.isOneDespiteSlash(run)))
      .flatMap((name) => (SLASH.test(name) ? [this.unslashed(name)] : this.splitAtAnd(name)))
      .map((name) => name.replace(/^[ ,]+|[ ,]+$/g, ""))
      .filter((name) => name && !EXTRAS.test(name) && !isNobody(name));
    return names.length > 0 ? names : [credit];
  }

  /** Every way in which a name could be cut, whatever the evidence. */
  static looseParts(name: string): string[] {
    return partsOf(name, SLASH).flatMap((part) => partsOf(part, AND));
  }

  /** `Tom Petty` from `Tom Petty & The Heartbreakers`, but not `Hank Williams` from `Hank Williams, Jr.` */
  static leaderOf(name: string): string | undefined {
    const [leader, band] = partsOf(name, AND);
    return band && (isPhrase(leader) || isPhrase(band)) && !GENERATION.test(band) ? leader : undefined;
  }

  /** The runs of a credit that other data may have taken for one name. */
  static runsOf(credit: string): string[] {
    const billed = partsOf(credit, FEATURING);
    return [...billed, ...billed.flatMap((each) => partsOf(each, SLASH))];
  }

  private facts(name: string): NameFacts {
    return cached(this.bySpelling, name, () =>
      cached(this.byIdentity, identityOf(name), () => new NameFacts()),
    );
  }

  /** `Simon/Garfunkel` is shown as `Simon & Garfunkel` where the data has both. */
  private unslashed(name: string): string {
    const { plainSpelling } = this.facts(name);
    return plainSpelling && AND.test(plainSpelling) ? plainSpelling : name;
  }

  private isKnownApartFrom(name: string, whole: NameFacts): boolean {
    const { standsAlone, partOf } = this.facts(name);
    if (!standsAlone && (partOf?.size ?? 0) <= (partOf?.has(whole) ? 1 : 0)) return false;
    // `Air Waves` says nothing of `Airwaves`, but a full name is seldom another's by chance.
    return !this.isMistakable(name) || this.hasAnyOf(name, whole.songs);
  }

  private isMistakable(name: string): boolean {
    const { forms } = this.facts(name);
    return !isPhrase(name) && forms.size > 0 && !forms.has(formOf(name));
  }

  private isOneDespiteSlash(text: string): boolean {
    const whole = this.facts(text);
    if (whole.certain) return true;
    const { plainSpelling } = whole;
    if (plainSpelling && this.splitAtAnd(plainSpelling).length === 1) {
      const parts = partsOf(plainSpelling, AND);
      if (whole.titles > FEW_TITLES || parts.length === 1 || SECOND_HALF.test(parts[1])) return true;
    }
    const parts = partsOf(text, SLASH);
    if (whole.slashedTitles === 0 || parts.some(isPhrase)) return false;
    if (whole.titles <= FEW_TITLES && SPACED_SLASH.test(text)) return false;
    // `AC/DC/Axl Rose` is no evidence that `AC` is known apart from `AC/DC`.
    if (parts.every((part) => part.length <= 2 && !this.standsAlone(part))) return true;
    const known = parts.filter((part) => this.isKnownApartFrom(part, whole));
    const titlesApart = known.reduce((sum, part) => sum + this.facts(part).plainTitles, 0);
    return known.length === 0 || whole.titles > Math.max(FEW_TITLES, titlesApart);
  }

  private splitAtAnd(text: string): string[] {
    const whole = this.facts(text);
    if (whole.certain) return [text];
    const parts = cut(text, AND, (run) => run !== text && this.isAct(run));
    if (parts.length < 2) return [text];
    return this.isJoint(parts, whole, !CONJUNCTION.test(text)) ? parts : [text];
  }

  private isJoint(parts: string[], whole: NameFacts, commasOnly: boolean): boolean {
    const known = parts.filter((part) => this.isKnownApartFrom(part, whole));
    const rare = whole.titles <= FEW_TITLES;
    const outdoes = (part: string): boolean => this.facts(part).plainTitles >= whole.titles;
    if (parts.slice(1).some((part) => SECOND_HALF.test(part))) {
      return known.length === parts.length && (rare || parts.every(outdoes));
    }
    if (commasOnly && whole.slashedTitles > 0) return true;
    const fullNames = parts.every(isPhrase);
    // `The Angels` are too little to part a standing act such as `Angels & Airwaves`.
    const isBare = (part: string): boolean => this.facts(part).names.some((name) => !/^the /i.test(name));
    const isEvident =
      known.length === parts.length
        ? fullNames || rare || (parts.some(outdoes) && parts.every(isBare))
        : rare &&
          (known.length >= 2 || (fullNames && known.length === 1) || (commasOnly && known[0] === parts[0]));
    return isEvident || this.sharesSongs(parts, whole);
  }

  /** Whether most songs of a credit are also credited to one of its parts, or to them in another order. */
  private sharesSongs(parts: string[], whole: NameFacts): boolean {
    const others = [...parts, parts.toReversed().join(" & ")]
      .map((name) => this.facts(name))
      .filter((facts) => facts !== whole && facts.standsAlone);
    if (others.length === 0) return false;
    const shared = [...whole.songs].filter((song) => others.some(({ songs }) => songs.has(song)));
    return shared.length > whole.songs.size / 2;
  }

  private isAct(name: string): boolean {
    return this.standsAlone(name) && this.splitAtAnd(name).length === 1;
  }
}
