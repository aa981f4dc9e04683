import { cached } from "../../core/cached.js";
import { cleanText, slugOf } from "../../text/names.js";

/** Between the artists of a credit. The group makes `split` keep the separators. */
const JOINERS = /(\s*[/;]\s*|\s(?:feat\.?|ft\.?|featuring|[fw]\/|with)\s*(?<=[\s/.]))/i;
const TRAILING_ARTICLE = /^(.+), ?(the|los|las|les)$/i;
const SURNAME_FIRST =
  /^([^,&]+), ?(?! |the |[js]r\b|inc\b)((?:(?! and )[^,&+\d])+?)(,? (?:[js]r\.?|ii|iii|band|trio|quartet|quintet|orchestra))?$/i;
/** The share of a source's credits that must look like `JONES, GEORGE` for that to be its convention. */
const CONVENTION_SHARE = 0.3;

export interface WrittenCredit {
  text: string;
  /** Files that share their columns are one source. */
  source: number;
}

/** Returns a function that turns `JONES, GEORGE` and `JUDDS, THE` round, where the data shows that to be meant. */
export function nameRighter(credits: WrittenCredit[]): (credit: WrittenCredit) => string {
  const pieces = credits.flatMap(({ text }) => (JOINERS.test(text) ? text.split(JOINERS) : text));
  const plainNames = new Set(pieces.filter((piece) => !piece.includes(",")).map(slugOf));
  const namesAmong = (...names: string[]): number =>
    names.filter((name) => plainNames.has(slugOf(name))).length;

  const tallies = new Map<number, { credits: number; inverted: number }>();
  for (const { text, source } of credits) {
    const tally = cached(tallies, source, () => ({ credits: 0, inverted: 0 }));
    tally.credits++;
    if (!text.includes(",")) continue;
    const [, surname, given] = SURNAME_FIRST.exec(text.split(JOINERS, 1)[0]) ?? [];
    if (surname && !surname.includes(" ") && namesAmong(surname, given) === 0) tally.inverted++;
  }

  const right = (piece: string, byConvention: boolean): string => {
    if (TRAILING_ARTICLE.test(piece)) return piece.replace(TRAILING_ARTICLE, "$2 $1");
    const match = SURNAME_FIRST.exec(piece);
    if (!match) {
      const partners = piece.split(" & ");
      const allInverted = partners.every((partner) => partner.includes(","));
      return partners.length > 1
        ? partners.map((each) => right(each, byConvention && allInverted)).join(" & ")
        : piece;
    }
    const [, surname, given, suffix = ""] = match;
    if (namesAmong(`${given} and ${surname}`, `${surname} and ${given}`) > 0) return piece;
    const turned = `${given} ${surname}${suffix}`;
    return namesAmong(turned) === 1 || (byConvention && namesAmong(surname, given) < 2) ? turned : piece;
  };

  return ({ text, source }) => {
    if (!text.includes(",")) return text;
    const tally = tallies.get(source) ?? { credits: 1, inverted: 0 };
    const byConvention = tally.inverted >= CONVENTION_SHARE * tally.credits;
    const pieces = text.split(JOINERS).map((piece) => right(piece, byConvention));
    return cleanText(pieces.join(""));
  };
}
