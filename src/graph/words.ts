import { bisect } from "../core/bisect.js";
import { slugOf } from "../text/names.js";

const JOINED_BY_PUNCTUATION = /[\p{L}\p{N}]+(?:[^\p{L}\p{N}\p{M}\s]+[\p{L}\p{N}]+)+/gu;

/** The words of a name, without case, accents or punctuation. A name with none, such as `!!!`, is its own word. */
export function wordsOf(name: string): string[] {
  return wordsOfSlug(slugOf(name));
}

export function wordsOfSlug(slug: string): string[] {
  return slug.match(/[^-]+/g) ?? [];
}

/** What people type for words that punctuation divides: `acdc` for `AC/DC`. */
export function joinedWordsOf(name: string): string[] {
  return name.match(JOINED_BY_PUNCTUATION)?.map((run) => wordsOf(run).join("")) ?? [];
}

/** Word numbers from `start` up to, not including, `end`. */
export interface WordRange {
  start: number;
  end: number;
}

/** Distinct words in sorted order, so that those with a common beginning have consecutive numbers. */
export class Vocabulary {
  constructor(readonly words: readonly string[]) {}

  /** The number of this word, or -1. */
  find(word: string): number {
    const at = this.firstFrom(word);
    return this.words[at] === word ? at : -1;
  }

  beginningWith(prefix: string): WordRange {
    const start = this.firstFrom(prefix);
    return { start, end: this.words[start]?.startsWith(prefix) ? this.firstFrom(`${prefix}\uffff`) : start };
  }

  /** The words that begin with `typed` after one letter is dropped, added, replaced or swapped with the next. */
  beginningNearly(typed: string): WordRange[] {
    const spellings = new Set([typed]);
    for (let at = 0; at < typed.length; at++) {
      const head = typed.slice(0, at);
      const rest = typed.slice(at + 1);
      spellings.add(head + rest).add(head + rest.slice(0, 1) + typed[at] + rest.slice(1));
      for (const letter of this.lettersAfter(head)) {
        spellings.add(head + letter + rest).add(head + letter + typed[at] + rest);
      }
    }
    return [...spellings].map((prefix) => this.beginningWith(prefix)).filter(({ start, end }) => end > start);
  }

  private *lettersAfter(prefix: string): Generator<string> {
    const { start, end } = this.beginningWith(prefix);
    for (let at = this.words[start] === prefix ? start + 1 : start; at < end;) {
      const letter = this.words[at][prefix.length];
      yield letter;
      at = Math.max(at + 1, this.beginningWith(prefix + letter).end);
    }
  }

  private firstFrom(word: string): number {
    return bisect(0, this.words.length, (at) => this.words[at] >= word);
  }
}
