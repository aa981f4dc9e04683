import { cached } from "../../core/cached.js";
import { slugOf } from "../../text/names.js";

/** Lists are taken as sorted, not ranked, when this share of them is in alphabetical order. */
const SORTED_SHARE = 0.9;
/** A genre on this share of the lists gains nothing from being commoner still, or `rock` would always win. */
const ESTABLISHED_SHARE = 0.003;

function isAlphabetical(list: string[]): boolean {
  return list.every((genre, at) => at === 0 || list[at - 1].toLowerCase() <= genre.toLowerCase());
}

/**
 * Puts the primary genre first in each of one catalogue's lists. A ranked list has it there already. In a sorted
 * list it is the genre whose words the others repeat, weighted by how common it is in the catalogue, so that
 * `hard rock, metal, speed metal, thrash metal` gives `metal`. A tie goes to the narrower genre.
 */
export function putPrimaryFirst(lists: string[][]): void {
  const choices = lists.filter((list) => list.length > 1);
  if (choices.filter(isAlphabetical).length < SORTED_SHARE * choices.length) return;
  const genres = new Map<string, { uses: number; words: string[] }>();
  const factsOf = (genre: string): { uses: number; words: string[] } =>
    cached(genres, genre, () => ({ uses: 0, words: slugOf(genre).split("-") }));
  for (const list of lists) for (const genre of list) factsOf(genre).uses++;
  const established = Math.max(2, ESTABLISHED_SHARE * lists.length);
  for (const list of choices) {
    const facts = list.map(factsOf);
    const scores = facts.map(({ uses, words }) => {
      const echoes = words.reduce(
        (sum, word) => sum + facts.filter((other) => other.words.includes(word)).length,
        0,
      );
      return (echoes / words.length) * Math.log1p(Math.min(uses, established));
    });
    const [best] = [...list.keys()].sort((a, b) => scores[b] - scores[a] || facts[a].uses - facts[b].uses);
    list.unshift(...list.splice(best, 1));
  }
}

/** An artist's genres from those of its tracks: the primary genre of the most tracks comes first. */
export function genresByVote(lists: string[][]): string[] {
  const votes = new Map<string, number>();
  for (const list of lists) votes.set(list[0], (votes.get(list[0]) ?? 0) + 1);
  const listings = (genre: string): number => lists.filter((list) => list.includes(genre)).length;
  return [...votes]
    .sort(([a, first], [b, second]) => second - first || listings(b) - listings(a) || (a < b ? -1 : 1))
    .map(([genre]) => genre);
}
