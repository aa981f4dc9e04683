import { cached } from "../../core/cached.js";
import {
  artistKeyOfSlug,
  derivedKey,
  distinguished,
  formOf,
  identityOf,
  identityOfSlug,
  slugOf,
} from "../../text/names.js";
import type { Mention } from "./mention.js";
import type { RegistryUpdate } from "./registry.js";
import { isCommonplace, worksOf } from "./works.js";

/** Two artists seldom have names with this many letters in common by chance. */
const DISTINCTIVE_LETTERS = 8;
/** A name is taken for a misspelling only of one with this many times its titles. */
const MISSPELLING_RATIO = 3;
/** A title that more artists have is a standard, and says little about any two of them. */
const MAX_ARTISTS_OF_TITLE = 20;
/** Where a name that is run together still shows its words, as in `IvanParker` and `Piso21`. */
const UNSPACED_BREAK = /(?<=\p{Ll})(?=[\p{Lu}\d])|(?<=\d)(?=\p{L})/gu;

/** One artist's name, as some credit has it. */
export interface NameUse {
  name: string;
  mentions: readonly Mention[];
}

/** The spellings of a name that need no evidence to be one. */
class Form {
  readonly uses: NameUse[] = [];
  private knownWorks: Set<string> | undefined;
  /** The most titled form of its artist. */
  main: Form = this;
  key = "";

  constructor(readonly text: string) {}

  /** The same, or the main form of the name that this one misspells. */
  get artist(): Form {
    return this.main === this ? this : this.main.artist;
  }

  get titles(): number {
    return this.uses.reduce((sum, { mentions }) => sum + mentions.length, 0);
  }

  get works(): Set<string> {
    return (this.knownWorks ??= worksOf(this.uses.flatMap(({ mentions }) => mentions)));
  }

  isMentioned(test: (mention: Mention) => boolean): boolean {
    return this.uses.some(({ mentions }) => mentions.some(test));
  }

  isSpelled(test: (name: string) => boolean): boolean {
    return this.uses.some(({ name }) => test(name));
  }
}

const isListed = (form: Form): boolean => form.isMentioned(({ origin }) => origin === "catalogue");
const hasId = (form: Form): boolean => form.isMentioned(({ artistId }) => artistId !== "");
const lettersOf = ({ text }: Form): string => text.replace(/[^\p{L}\p{N}]/gu, "");

/** Whether a name that the catalogue lacks is its `listed` one, spaced or punctuated in another way. */
function catalogueExplains(listed: Form, other: Form): boolean {
  if (!isListed(listed) || isListed(other) || lettersOf(listed) !== lettersOf(other)) return false;
  const spaces = (form: Form, into: Form): boolean =>
    form.isSpelled((name) => formOf(name.replace(UNSPACED_BREAK, " ")) === into.text);
  if (lettersOf(listed).length >= DISTINCTIVE_LETTERS || spaces(listed, other) || spaces(other, listed))
    return true;
  // `ACDC` is the catalogue's `AC/DC`, unless the logs play that too, and with other songs.
  const isInitials = (form: Form): boolean => form.isSpelled((name) => /^(?:\p{Lu}[./]?)+$/u.test(name));
  return isInitials(listed) && isInitials(other) && !listed.isMentioned(({ origin }) => origin === "log");
}

function areOneArtist(a: Form, b: Form): boolean {
  const lists = (form: Form, into: Form): boolean =>
    form.isSpelled((name) => formOf(name.replace(/[,/]/g, " & ")) === into.text);
  if (lists(a, b) || lists(b, a) || catalogueExplains(a, b) || catalogueExplains(b, a)) return true;
  // Two artists of nearly one name may each have named a record after themselves.
  const ownName = identityOf(a.uses[0].name);
  return [...a.works].some((work) => work !== ownName && work !== `/${ownName}` && b.works.has(work));
}

/** Whether one letter of a long word is added, dropped, changed or swapped. `Jr` is no slip for `Sr`. */
function isSlip(a: string, b: string): boolean {
  if (Math.abs(a.length - b.length) > 1 || a === b) return false;
  let [start, end] = [0, 0];
  while (a[start] === b[start]) start++;
  while (end < Math.min(a.length, b.length) - start && a.at(-1 - end) === b.at(-1 - end)) end++;
  const [x, y] = [a, b].map((text) => text.slice(start, text.length - end));
  const isOneEdit = Math.max(x.length, y.length) === 1 || (x.length === 2 && y === x[1] + x[0]);
  // Deana Martin sings Dean Martin's songs.
  if ((x + y).includes("a") && !a.slice(0, start).includes(" ") && a[a.length - end] === " ") return false;
  const wordAt = (text: string): string => text.slice(text.lastIndexOf(" ", start - 1) + 1).split(" ", 1)[0];
  return isOneEdit && [a, b].every((text) => /^[a-z]{4,}$/.test(wordAt(text))) && !(x + y).includes(" ");
}

/** Joins `Marianne Faithful` to `Marianne Faithfull`: a rare, unlisted name to a common one that has its title. */
function joinMisspellings(forms: Form[]): void {
  const byTitle = new Map<string, Form[]>();
  for (const form of forms) {
    if (form.text.length <= DISTINCTIVE_LETTERS || !form.text.includes(" ")) continue;
    for (const { mentions } of form.uses) {
      for (const { title, artistId } of mentions) {
        if (!title || artistId) continue;
        const others = cached(byTitle, title.replace(/ \(.*/, "").toLowerCase(), () => []);
        if (others.at(-1) !== form) others.push(form);
      }
    }
  }
  for (const [title, sharing] of byTitle) {
    if (sharing.length < 2 || sharing.length > MAX_ARTISTS_OF_TITLE) continue;
    for (const rare of sharing) {
      const isMeant = (form: Form): boolean =>
        isSlip(rare.text, form.text) &&
        form.titles >= MISSPELLING_RATIO * rare.titles &&
        form.artist !== rare;
      const meant = rare.main === rare && sharing.find(isMeant);
      if (meant && !isListed(rare) && !hasId(rare) && !isCommonplace(identityOf(title))) rare.main = meant;
    }
  }
}

/** Tells which of the names with one identity, such as `The Robins` and `Robin S.`, are one artist, and keys them. */
export class Namesakes {
  private readonly byIdentity = new Map<string, Form[]>();
  private readonly byName = new Map<string, { form: Form; key: string }>();

  /** `uses` come with the most titled first. */
  constructor(
    uses: Iterable<NameUse>,
    private readonly registry: RegistryUpdate,
  ) {
    for (const use of uses) this.learn(use.name).form.uses.push(use);
    for (const forms of this.byIdentity.values()) {
      if (forms.length > 1) this.join(forms);
    }
    joinMisspellings([...this.byIdentity.values()].flat());
    for (const forms of this.byIdentity.values()) this.giveKeys(forms);
  }

  /** Equal for the names of one artist. It is that artist's key, unless it has an id. */
  keyOf(name: string): string {
    const known =
      this.byName.get(name)?.form ??
      this.byIdentity.get(identityOf(name))?.find(({ text }) => text === formOf(name));
    return known?.artist.key ?? distinguished(derivedKey("Artist", name), formOf(name));
  }

  /** The key that the name alone gives. */
  derivedKey(name: string): string {
    return this.byName.get(name)?.key ?? derivedKey("Artist", name);
  }

  private learn(name: string): { form: Form; key: string } {
    return cached(this.byName, name, () => {
      const slug = slugOf(name);
      const forms = cached(this.byIdentity, identityOfSlug(slug), () => []);
      const text = formOf(name);
      const form = forms.find((each) => each.text === text) ?? forms[forms.push(new Form(text)) - 1];
      return { form, key: artistKeyOfSlug(slug) };
    });
  }

  private join(forms: Form[]): void {
    const ofArtist = ({ main }: Form): Form[] => forms.filter((form) => form.main === main);
    forms.forEach((form, at) => {
      for (const earlier of forms.slice(0, at)) {
        if (form.main === earlier.main || !areOneArtist(form, earlier)) continue;
        const sides = [ofArtist(earlier), ofArtist(form)];
        if (sides.every((side) => side.some(hasId))) continue;
        const joined = forms.filter((each) => sides.flat().includes(each));
        for (const each of joined) each.main = joined[0];
      }
    });
  }

  /** `will.i.am` and `William` derive one key. It stays with the one that had it, and the other gains a digest. */
  private giveKeys(forms: Form[]): void {
    const { registry } = this;
    const claims = forms
      .filter((form) => form.main === form)
      .map((main) => {
        const plain = this.derivedKey(main.uses[0].name);
        const own = forms.filter((form) => form.main === main).map(({ text }) => text);
        const had = own.map((text) => registry.keyHeld(plain, text)).find(Boolean);
        // A name that reads as its key has no note, so it may have had the key too.
        const isUnnoted = own.length === 1 && own[0].replaceAll(" ", "-") === plain;
        const rank = had ? 0 : isUnnoted || !registry.knowsNamesakes ? 1 : 2;
        return { main, plain, own, had, isUnnoted, rank };
      });
    const taken = new Set<string>();
    for (const { main, plain, own, had, isUnnoted } of claims.sort((a, b) => a.rank - b.rank)) {
      main.key = taken.has(had ?? plain) ? distinguished(plain, main.text) : (had ?? plain);
      taken.add(main.key);
      if (main.key !== plain && had !== main.key && (had || !registry.knowsNamesakes))
        registry.notePart({ kind: "Artist", key: plain }, { kind: "Artist", key: main.key });
      if (!isUnnoted || main.key !== plain)
        for (const text of own) registry.noteKeyHeld(plain, text, main.key);
    }
  }
}
