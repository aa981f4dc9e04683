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

const PLAIN_WORDS = /^[a-z\d]+(?: [a-z\d]+)*$/;

/** The words of a name, joined by hyphens. A name that is all punctuation, such as `!!!`, stays as it is. */
export function slugOf(name: string): string {
  const folded = foldName(name);
  if (PLAIN_WORDS.test(folded)) return folded.replaceAll(" ", "-");
  const words = folded
    .replace(/['`]|(?<!\d)\.|(?<=\d),(?=\d{3})/g, "")
    .replace(/&|(?<=\S\s?)\+(?=\s?\S)/g, " and ")
    .replace(/(?<=\p{L})\$|\$(?=\p{L})/gu, "s")
    .replace(/(?<=\p{L})!(?=\p{L})/gu, "i")
    .replace(/(?<=\b[a-g])[#♯]/g, " sharp ")
    .match(/[\p{L}\p{N}\p{M}\p{Emoji_Presentation}]+/gu);
  return words?.join("-") ?? folded;
}

/** Equal for the slugs of one name: `the`, `and` and word breaks are left out, but not a break between two numbers. */
export function identityOfSlug(slug: string): string {
  return slug.replace(/(?<=^|-)(?:the|and|n)-|-the$/g, "").replace(/(?<!\d)-|-(?!\d)/g, "") || slug;
}

export function identityOf(name: string): string {
  return identityOfSlug(slugOf(name));
}

/** The identity of a title without its last bracket. Such a title is a version of the plain one, if its artist has that too. */
export function untaggedIdentity(title: string): string | undefined {
  return title.endsWith(")") ? identityOf(title.replace(/\([^()]*\)$/, "")) : undefined;
}

/** An ISRC as it is stored: in capitals, without hyphens or spaces. */
export function plainIsrc(isrc: string): string {
  return isrc.replace(/[\s-]/g, "").toUpperCase();
}

/** The key of an entity that has no id, such as `modest-mouse` or `modest-mouse/float-on`. */
export function derivedKey(kind: Kind, name: string, artistName = ""): string {
  if (kind === "Artist") return slugOf(name).replace(/^the-(?!the$)/, "");
  if (kind !== "Track") return slugOf(name);
  return `${derivedKey("Artist", artistName)}/${slugOf(parseTitle(cleanText(name)).name)}`;
}
