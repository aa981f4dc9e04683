import { cached } from "../core/cached.js";
import { type TopK } from "../math/top-k.js";
import type { Graph } from "./graph.js";
import { transpose, type Rows } from "../core/rows.js";
import { identityOf, identityOfSlug, slugOf } from "../text/names.js";
import { seedFromText } from "../math/random.js";
import { joinedWordsOf, Vocabulary, wordsOf, wordsOfSlug, type WordRange } from "./words.js";

/** A shorter word with one letter changed matches too much to mean anything. */
const MIN_TYPO_LETTERS = 4;
/** Nobody types a longer word, and the work of trying its typos grows with the square of its length. */
const MAX_TYPO_LETTERS = 40;

/** Added to ln(1 + plays), so each point is worth 2.7 times the plays. */
const BONUS = { allInName: 3, beginsName: 1, coversName: 2 };
const MAX_BONUS = BONUS.allInName + BONUS.beginsName + BONUS.coversName;

function inRanges(ranges: readonly WordRange[], word: number): boolean {
  for (const { start, end } of ranges) if (word >= start && word < end) return true;
  return false;
}

/** An inverted index over the spellings of some entities. Each name and each alias is one entry. */
export class NameIndex {
  private readonly vocabulary: Vocabulary;
  /** A row per entry: the words of the spelling in order, then others that find it, such as its artists' names. */
  private readonly words: Rows;
  private readonly nameLengths: Uint16Array;
  /** A row per word: the entries that have it. */
  private readonly postings: Rows;
  /** The entity of each entry. */
  readonly entities: Uint32Array;
  /** The most played track for each ISRC. */
  readonly byIsrc = new Map<string, number>();
  private readonly popularity: Float32Array;
  /** A hash of each entry's identity. Scanning them takes microseconds, and a fraction of a map's memory. */
  private readonly identities: Uint32Array;

  constructor(graph: Graph, entities: readonly number[]) {
    const numbers = new Map<string, number>();
    const numbered = (words: string[]): number[] =>
      words.map((word) => cached(numbers, word, () => numbers.size));
    const artistWords = new Map<number, number[]>();
    const wordsOfArtist = (name: string): number[] => numbered([...wordsOf(name), ...joinedWordsOf(name)]);
    const [owners, identities, nameLengths, items, offsets]: number[][] = [[], [], [], [], [0]];
    for (const entity of entities) {
      const isrc = graph.details(entity)?.isrc;
      if (isrc && graph.plays(entity) > graph.plays(cached(this.byIsrc, isrc, () => entity)))
        this.byIsrc.set(isrc, entity);
      for (const spelling of graph.spellings(entity)) {
        const slug = slugOf(spelling);
        const words = numbered(wordsOfSlug(slug));
        items.push(...words, ...numbered(joinedWordsOf(spelling)));
        for (const artist of graph.performers(entity)) {
          items.push(...cached(artistWords, artist, () => wordsOfArtist(graph.name(artist))));
        }
        owners.push(entity);
        identities.push(seedFromText(identityOfSlug(slug)));
        nameLengths.push(words.length);
        offsets.push(items.length);
      }
    }

    this.vocabulary = new Vocabulary([...numbers.keys()].sort());
    const sortedNumbers = new Uint32Array(numbers.size);
    this.vocabulary.words.forEach((word, at) => (sortedNumbers[numbers.get(word)!] = at));
    this.words = {
      offsets: new Uint32Array(offsets),
      items: new Uint32Array(items).map((word) => sortedNumbers[word]),
    };
    const postings = transpose(this.words, numbers.size);
    this.postings = { offsets: postings.offsets, items: postings.items };
    this.nameLengths = new Uint16Array(nameLengths);
    this.identities = new Uint32Array(identities);
    this.entities = new Uint32Array(owners);
    this.popularity = new Float32Array(owners.map((entity) => Math.log1p(graph.plays(entity))));
  }

  /** The entities with a spelling that ingest would take for the same name. */
  spelled(graph: Graph, identity: string): number[] {
    const hash = seedFromText(identity);
    const found: number[] = [];
    for (let at = this.identities.indexOf(hash); at >= 0; at = this.identities.indexOf(hash, at + 1)) {
      const entity = this.entities[at];
      if (graph.spellings(entity).some((spelling) => identityOf(spelling) === identity)) found.push(entity);
    }
    return found;
  }

  /** Offers each entity in which every typed word begins some word, with `base` added to its score. */
  match(
    typed: readonly string[],
    { graph, typos, base, found }: { graph: Graph; typos: boolean; base: number; found: TopK },
  ): void {
    const wanted = typed.map((word) =>
      typos && word.length >= MIN_TYPO_LETTERS && word.length <= MAX_TYPO_LETTERS
        ? this.vocabulary.beginningNearly(word)
        : [this.vocabulary.beginningWith(word)],
    );
    const { offsets, items } = this.postings;
    for (const { start, end } of this.rarest(wanted)) {
      for (let at = offsets[start]; at < offsets[end]; at++) {
        const entry = items[at];
        const score = base + this.popularity[entry];
        if (score + MAX_BONUS < found.floor) continue;
        const bonus = this.bonus(entry, wanted);
        if (bonus !== undefined) found.raise(graph.survivor(this.entities[entry]), score + bonus);
      }
    }
  }

  /** Of the alternatives for each typed word, those that the fewest entries have. */
  private rarest(wanted: readonly WordRange[][]): WordRange[] {
    const { offsets } = this.postings;
    const sizes = wanted.map((ranges) =>
      ranges.reduce((sum, { start, end }) => sum + offsets[end] - offsets[start], 0),
    );
    return wanted[sizes.indexOf(Math.min(...sizes))];
  }

  /** Undefined if the entry lacks one of the typed words. */
  private bonus(entry: number, wanted: readonly WordRange[][]): number | undefined {
    const { offsets, items } = this.words;
    const nameEnd = offsets[entry] + this.nameLengths[entry];
    let inName = 0;
    for (const ranges of wanted) {
      let at = offsets[entry];
      while (at < offsets[entry + 1] && !inRanges(ranges, items[at])) at++;
      if (at === offsets[entry + 1]) return undefined;
      if (at < nameEnd) inName++;
    }
    return (
      (inName === wanted.length ? BONUS.allInName : 0) +
      (inRanges(wanted[0], items[offsets[entry]]) ? BONUS.beginsName : 0) +
      (inName >= this.nameLengths[entry] ? BONUS.coversName : 0)
    );
  }
}
