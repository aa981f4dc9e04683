import { cached } from "../../core/cached.js";
import { ONCE_NOTE, PART_NOTE, type Registry } from "../../core/entities.js";
import { refText, type EntityRef, type Kind, type RefText } from "../../core/kinds.js";
import type { Drafts } from "./drafts.js";

/*
 * Besides redirects, the registry holds notes. Their keys open with a space, which no real key does.
 * `Track: by STEM` says that track keys were derived under an artist's name. Only then can such keys be in use, so a
 * catalogue that has had ids from the start needs no redirect for any of its tracks.
 * `KIND: split KEY` names the entity that KEY was split from, and returns to if the split is undone.
 * `KIND: once KEY` names the key that KEY led to before that one was replaced too. Flat redirects lose that step, and
 * a rollback needs it to tell a duplicate's old keys from its survivor's.
 * `Artist: keyed KEY<tab>FORM` says that the name of this form has the key, with the digest that the note names, if any.
 * `KIND: part REF<tab>KEY` says that REF holds part of what KEY once was, and names what KEY leads to now. A rule
 * lists the notes that name its entity, so a block that lacks this one is older than it, and covers REF too.
 */
const stemNote = (stem: string): RefText => `Track: by ${stem}`;
export const splitNote = (kind: Kind, key: string): RefText => `${kind}: split ${key}`;
const onceNote = (kind: Kind, key: string): RefText => `${kind}:${ONCE_NOTE}${key}`;
const keyedNote = (key: string, form: string): RefText => `Artist: keyed ${key}\t${form}`;
/** Missing from a registry of the time when all names of one identity were one entity. */
const NAMESAKES_NOTE: RefText = "Artist: namesakes";

/** The stored registry, brought up to date kind by kind. It stays flat: every alias leads straight to a key. */
export class RegistryUpdate {
  readonly knowsNamesakes: boolean;
  /** Whether keys were issued before that, for entities that may now be two. */
  readonly isUpgrading: boolean;
  private readonly entries: Map<RefText, string>;

  constructor(readonly stored: Registry) {
    this.entries = new Map(stored);
    this.knowsNamesakes = stored.has(NAMESAKES_NOTE);
    this.isUpgrading = stored.size > 0 && !this.knowsNamesakes;
  }

  /** The key that an artist's name of this form had, if that was not plain from the name. */
  keyHeld(derived: string, form: string): string | undefined {
    const digest = this.stored.get(keyedNote(derived, form));
    return digest === undefined ? undefined : derived + digest;
  }

  noteKeyHeld(derived: string, form: string, key: string): void {
    this.entries.set(keyedNote(derived, form), key.slice(derived.length));
  }

  notePart(whole: EntityRef, part: EntityRef): void {
    this.entries.set(`${whole.kind}:${PART_NOTE}${refText(part)}\t${whole.key}`, whole.key);
  }

  finish(): Registry {
    return this.entries.size > 0 ? this.entries.set(NAMESAKES_NOTE, "") : this.entries;
  }

  hadTracksUnder(stem: string): boolean {
    return this.stored.has(stemNote(stem));
  }

  noteTracksUnder(stem: string): void {
    this.entries.set(stemNote(stem), "");
  }

  /** For each present key of a kind, the keys that redirect to it. */
  aliasesOf(kind: Kind): Map<string, string[]> {
    const aliases = new Map<string, string[]>();
    for (const [alias, key] of this.entries) {
      if (alias.startsWith(`${kind}:`)) cached(aliases, key, () => []).push(alias.slice(kind.length + 1));
    }
    return aliases;
  }

  record(drafts: Drafts): void {
    const { kind, byKey } = drafts;
    const isPresent = (key: string): boolean => byKey.has(key) && !byKey.get(key)?.mergedInto;
    const redirects = new Map<string, string>();
    const redirect = (alias: string | undefined, key: string): void => {
      if (alias !== undefined && !isPresent(alias) && !redirects.has(alias)) redirects.set(alias, key);
    };
    const survivors = drafts.survivors();
    for (const { key, formerKeys, splitFrom } of survivors) {
      formerKeys?.forEach((alias) => redirect(alias, key));
      if (splitFrom) this.entries.set(splitNote(kind, key), splitFrom.key);
    }
    if (this.isUpgrading) this.noteParts(drafts);
    // Where one of its keys used to lead to a key that is gone, the two change places. An id never replaces an id.
    for (const { key, formerKeys, hasId } of this.stored.size > 0 ? survivors : []) {
      for (const own of hasId ? [key] : [key, ...(formerKeys ?? [])])
        redirect(this.stored.get(`${kind}:${own}`), key);
    }
    for (const [ref, target] of this.entries) {
      if (!ref.startsWith(`${kind}:`) || ref.startsWith(onceNote(kind, ""))) continue;
      const alias = ref.slice(kind.length + 1);
      const whole = alias.startsWith(PART_NOTE) && drafts.find(alias.slice(alias.indexOf("\t") + 1));
      const key = whole ? whole.key : (redirects.get(target) ?? target);
      if (key !== target && !alias.startsWith(" ")) cached(this.entries, onceNote(kind, alias), () => target);
      if (isPresent(alias)) for (const ended of [ref, onceNote(kind, alias)]) this.entries.delete(ended);
      else this.entries.set(ref, key);
      if (ref.startsWith(splitNote(kind, ""))) redirect(ref.slice(splitNote(kind, "").length), key);
    }
    for (const [alias, key] of redirects) this.entries.set(`${kind}:${alias}`, key);
  }

  /** Notes each entity one of whose keys used to lead to what is now another. */
  private noteParts(drafts: Drafts): void {
    const { kind } = drafts;
    for (const draft of drafts.survivors().filter(({ hasId, splitFrom }) => !hasId && !splitFrom)) {
      for (const own of [draft.key, ...(draft.formerKeys ?? [])]) {
        const key = this.stored.get(`${kind}:${own}`) ?? own;
        if ((drafts.find(key) ?? draft) !== draft) this.notePart({ kind, key }, draft);
      }
    }
  }
}
