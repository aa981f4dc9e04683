import { createHash } from "node:crypto";
import { stripVTControlCharacters } from "node:util";
import type { Kind } from "../core/kinds.js";
import { parseTitle } from "./titles.js";

const TIDY_ASCII = /^(?:[!-~]+(?: [!-~]+)*)?$/;

/** Letters and marks that Unicode does not decompose, but that people type in plain form. */
const PLAIN_FORMS: Record<string, string> = {
  ø: "o",
  æ: "ae",
  œ: "oe",
  ß: "ss",
  ð: "d",
  đ: "d",
  þ: "th",
  ł: "l",
  ı: "i",
  ς: "σ",
  ё: "е",
  "‘": "'",
  "’": "'",
  "“": '"',
  "”": '"',
  "‐": "-",
  "–": "-",
  "—": "-",
};
const UNPLAIN = new RegExp(`[${Object.keys(PLAIN_FORMS).join("")}]`, "g");

/** A cell as it is shown: composed, on one line, and without padding or invisible characters. */
export function cleanText(text: string): string {
  if (TIDY_ASCII.test(text)) return text;
  return stripVTControlCharacters(text)
    .normalize("NFC")
    .replace(/[\u00ad\u200b\u200e\u200f\ufeff]/g, "")
    .replace(/[\s\p{Cc}]+/gu, " ")
    .trim();
}

/** Removes differences of case, accents, Unicode form and spacing. Marks stay in scripts where they make another letter. */
export function foldName(text: string): string {
  if (TIDY_ASCII.test(text)) return text.toLowerCase();
  return cleanText(
    text
      .normalize("NFKD")
      .toLowerCase()
      .replace(/(?<=[\p{Script=Latin}\p{Script=Greek}])\p{M}+/gu, ""),
  ).replace(UNPLAIN, (letter) => PLAIN_FORMS[letter]);
}

const PLAIN_WORDS = /^[A-Za-z\d]+(?: [A-Za-z\d]+)*$/;

/** Text without these is ASCII, and its punctuation only parts words. */
const SIGNS = /[^ -~]|['`.,&+$!#]/;
const AND_SIGN = /&|(?<=\S\s?)\+(?=\s?\S)/g;

/** Letters that only Vietnamese has. There, another mark makes another word. */
const VIETNAMESE = /[ơưạ-ặẹ-ẻế-ựỳ-ỹ]/iu;

export function isVietnamese(text: string): boolean {
  return /[\u01a0-\u1ef9]/.test(text) && VIETNAMESE.test(text.normalize("NFC"));
}

function foldKeepingMarks(text: string): string {
  return cleanText(text.normalize("NFKC").toLowerCase()).replace(/[‘’“”‐–—]/g, (mark) => PLAIN_FORMS[mark]);
}

/** The words of a name, joined by hyphens. A name that is all punctuation, such as `!!!`, stays as it is. */
export function slugOf(name: string): string {
  if (PLAIN_WORDS.test(name)) return name.toLowerCase().replaceAll(" ", "-");
  return slugOfFolded(foldName(name));
}

/** The same for a title, with the marks that make it another: flats, naturals and those of Vietnamese. */
export function titleSlug(title: string, inVietnamese = false): string {
  if (!/[^ -~]/.test(title)) return slugOf(title);
  const spelled = title.replaceAll("♭", " flat ").replaceAll("♮", " natural ");
  return slugOfFolded(inVietnamese || isVietnamese(title) ? foldKeepingMarks(spelled) : foldName(spelled));
}

function slugOfFolded(folded: string): string {
  if (!SIGNS.test(folded)) return folded.match(/[a-z\d]+/g)?.join("-") ?? folded;
  const words = folded
    .replace(/['`]|(?<!\d)\.|(?<=\d),(?=\d{3})/g, "")
    .replace(AND_SIGN, " and ")
    .replace(/(?<=\p{L})\$|\$(?=\p{L})/gu, "s")
    .replace(/(?<=\p{L})!(?=\p{L})/gu, "i")
    .replace(/(?<=\b[a-g])[#♯]/g, " sharp ")
    .match(/[\p{L}\p{N}\p{M}\p{Emoji_Presentation}]+/gu);
  return words?.join("-") ?? folded;
}

/**
 * Equal for the spellings of an artist's name that are one without further evidence. They differ in case, Latin
 * accents, `The`, the way of writing `and`, or the punctuation between words. Words and symbols are kept.
 */
export function formOf(name: string): string {
  if (PLAIN_WORDS.test(name) && !/\b(?:the|\w)\b/i.test(name)) return name.toLowerCase();
  const folded = isVietnamese(name) ? foldKeepingMarks(name) : foldName(name);
  const words = PLAIN_WORDS.test(folded)
    ? folded
    : folded
        // The stop of `fun.` and the brackets of `(((O)))` are part of the name.
        .replace(/^[^\s.]+\.$|^[([]\S*[)\]]$|^\(\(.*/, (word) => word.replace(/[.()[\]]/g, "*"))
        .replace(/["'`®]|(?<=\d),(?=\d{3})/g, "")
        .replace(AND_SIGN, " and ")
        .replace(/[-_.,:;/\\()[\]\s]+/g, " ")
        .trim();
  const form = words.replace(/(?<= )n(?= )/g, "and").replace(/(?<=^|\band )the | the$/g, "");
  // Initials beside a word may be spaced in any way, as in `J. J. Cale`.
  return (/\S\S/.test(form) ? form.replace(/(?<=(?:^| )\p{L}) (?=\p{L}(?: |$))/gu, "") : form) || folded;
}

/** Equal for slugs that may be of one name: `the`, `and` and word breaks are left out, but not between two numbers. */
export function identityOfSlug(slug: string): string {
  if (!slug.includes("-")) return slug;
  return slug.replace(/(?<=^|-)(?:the|and|n)-|-the$/g, "").replace(/(?<!\d)-|-(?!\d)/g, "") || slug;
}

export function identityOf(name: string): string {
  return identityOfSlug(slugOf(name));
}

/** Equal for the titles of one track. That they have one artist is the evidence that word breaks do not matter. */
export function titleIdentity(title: string): string {
  return identityOfSlug(titleSlug(title));
}

/** The identity of a title without its last bracket. Such a title is a version of the plain one, if its artist has that too. */
export function untaggedIdentity(title: string): string | undefined {
  return title.endsWith(")") ? titleIdentity(title.replace(/\([^()]*\)$/, "")) : undefined;
}

/** An ISRC as it is stored: in capitals, without hyphens or spaces. */
export function plainIsrc(isrc: string): string {
  return isrc.replace(/[\s-]/g, "").toUpperCase();
}

export function artistKeyOfSlug(slug: string): string {
  return slug.startsWith("the-") && slug !== "the-the" ? slug.slice("the-".length) : slug;
}

/** The key of an entity that has no id, such as `modest-mouse` or `modest-mouse/float-on`. */
export function derivedKey(kind: Kind, name: string, artistName = ""): string {
  if (kind === "Artist") return artistKeyOfSlug(slugOf(name));
  if (kind !== "Track") return slugOf(name);
  const title = titleSlug(parseTitle(cleanText(name)).name, isVietnamese(artistName));
  return `${derivedKey("Artist", artistName)}/${title}`;
}

/** A key for one of several entities that derive the same. */
export function distinguished(key: string, distinction: string): string {
  return `${key}~${createHash("sha256").update(distinction).digest("hex").slice(0, 6)}`;
}
