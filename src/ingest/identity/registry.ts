import { cached } from "../../core/cached.js";
import { ONCE_NOTE, type Registry } from "../../core/entities.js";
import type { Kind, RefText } from "../../core/kinds.js";
import type { Drafts } from "./drafts.js";

/*
 * Besides redirects, the registry holds three sorts of note. Their keys open with a space, which no real key does.
 * `Track: by STEM` says that track keys were derived under an artist's name. Only then can such keys be in use, so a
 * catalogue that has had ids from the start needs no redirect for any of its tracks.
 * `KIND: split KEY` names the entity that KEY was split from, and returns to if the split is undone.
 * `KIND: once KEY` names the key that KEY led to before that one was replaced too. Flat redirects lose that step, and
 * a rollback needs it to tell a duplicate's old keys from its survivor's.
 */
const stemNote = (stem: string): RefText => `Track: by ${stem}`;
export const splitNote = (kind: Kind, key: string): RefText => `${kind}: split ${key}`;
const onceNote = (kind: Kind, key: string): RefText => `${kind}:${ONCE_NOTE}${key}`;

/** The stored registry, brought up to date kind by kind. It stays flat: every alias leads straight to a key. */
export class RegistryUpdate {
  readonly entries: Map<RefText, string>;

  constructor(readonly stored: Registry) {
    this.entries = new Map(stored);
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
    // Where one of its keys used to lead to a key that is gone, the two change places. An id never replaces an id.
    for (const { key, formerKeys, hasId } of this.stored.size > 0 ? survivors : []) {
      for (const own of hasId ? [key] : [key, ...(formerKeys ?? [])])
        redirect(this.stored.get(`${kind}:${own}`), key);
    }
    for (const [ref, target] of this.entries) {
      if (!ref.startsWith(`${kind}:`) || ref.startsWith(onceNote(kind, ""))) continue;
      const alias = ref.slice(kind.length + 1);
      const key = redirects.get(target) ?? target;
      if (key !== target && !alias.startsWith(" ")) cached(this.entries, onceNote(kind, alias), () => target);
      if (isPresent(alias)) for (const ended of [ref, onceNote(kind, alias)]) this.entries.delete(ended);
      else this.entries.set(ref, key);
      if (ref.startsWith(splitNote(kind, ""))) redirect(ref.slice(splitNote(kind, "").length), key);
    }
    for (const [alias, key] of redirects) this.entries.set(`${kind}:${alias}`, key);
  }
}
