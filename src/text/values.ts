import { cleanText } from "./names.js";

const DECIMAL = /^\+?\d+(?:[.,]\d*)?(?:e[+-]?\d+)?$/i;
const GROUPED = /^[1-9]\d{0,2}([,. '’])\d{3}(?:\1\d{3})*(?:(?!\1)[.,]0+)?$/;

/** A number that is not negative, with a decimal point or comma. NaN if the text is anything else. */
export function readDecimal(written: string): number {
  const text = written.normalize("NFKC").trim();
  return DECIMAL.test(text) ? Number(text.replace(",", ".")) : NaN;
}

/** A count is whole, so `1,200` and `1.200` both mean twelve hundred. */
export function readCount(written: string): number {
  const text = written.normalize("NFKC").trim();
  const separator = GROUPED.exec(text)?.[1];
  return readDecimal(separator ? text.replaceAll(separator, "") : text);
}

/** Twelve with three decimals, or twelve thousand. */
export const AMBIGUOUS_COUNT = String.raw`\s*[1-9]\d{0,2}\.000\s*`;

/** What is left of a long id once a spreadsheet has taken it for a number. Different ids then look the same. */
export const ROUNDED_ID = String.raw`\d([.,]\d+)?E\+\d\d`;

export function readFlag(written: string): boolean | undefined {
  const text = written.trim();
  if (/^(?:true|t|yes|y|1(?:\.0+)?|explicit|e)$/i.test(text)) return true;
  return /^(?:false|f|no|n|0(?:\.0+)?|clean(?:ed)?|not ?explicit)$/i.test(text) ? false : undefined;
}

/** Seconds, from a number of them or from `3:45` or `0:03:45`. */
export function readDuration(text: string): number {
  return text.split(":").reduce((seconds, part) => seconds * 60 + readDecimal(part), 0);
}

/** A string in either quotes, a bracket, a separator, or a bare word. An unclosed string runs to the end. */
const LIST_TOKEN =
  /"([^"\\]*(?:\\.[^"\\]*)*)"?|'([^'\\]*(?:\\.[^'\\]*)*)'?|[[\]{},:]|[^\s[\]{},:][^[\]{},]*/gs;
/** A quoted item or a bare one. A quote that does not end its item, as in `[80's, rock]`, is a letter. */
const LIST_ITEM =
  /"([^"\\]*(?:\\.[^"\\]*)*)"(?=[\s,]|$)|'([^'\\]*(?:\\.[^'\\]*)*)'(?=[\s,]|$)|([^\s,][^,]*)/gs;
const NAME_KEYS = ["name", "artist_name", "artist_credit_name", "#text", "title"];
/** An object opens with a quoted key. Without one, braces hold a set or a PostgreSQL array. */
const HAS_OBJECT = /^(?:\[\s*(?:(?:null|None),\s*)*)?\{\s*(?:"[^"]*"|'[^']*')\s*:/;

/** The values of a JSON or Python list of objects, by key. Objects nested inside them are left out. */
function readObjects(text: string): Map<string, string>[] {
  const objects: Map<string, string>[] = [];
  let [depth, key, isValue] = [0, "", false];
  for (const [token, double, single] of text.matchAll(LIST_TOKEN)) {
    if (token === "{" && ++depth === 1) objects.push(new Map());
    else if (token === "}") depth = Math.max(0, depth - 1);
    const quoted = double ?? single;
    if (depth === 1 && (quoted !== undefined || /^\d/.test(token))) {
      const value = unescape(quoted ?? token);
      if (isValue) objects.at(-1)?.set(key, value);
      else key = value;
    }
    isValue = token === ":";
  }
  return objects;
}

/** The items of a JSON or Python list, or of text with `;`, `|` or `,` between them. An object stands for its name. */
export function readList(text: string): string[] {
  let items: string[];
  if (!/^[[{]/.test(text) || !/[\]}]$/.test(text)) {
    items = text.split(/[;|]/.test(text) ? /[;|]/ : ",");
  } else if (HAS_OBJECT.test(text)) {
    items = readObjects(text).map(
      (object) =>
        NAME_KEYS.map((key) => object.get(key)).find(Boolean) ??
        (object.size === 1 ? [...object.values()][0] : ""),
    );
  } else {
    items = Array.from(text.slice(1, -1).matchAll(LIST_ITEM), ([, double, single, bare]) =>
      /^(?:null|None|NULL|nan)\s*$/.test(bare ?? "") ? "" : unescape(double ?? single ?? bare),
    );
  }
  return [...new Set(items.map(cleanText).filter(Boolean))];
}

/** The address of an image. Of a list of sizes it is the widest, or else the last, as Last.fm lists the smallest first. */
export function readImage(text: string): string {
  if (!/^[[{]/.test(text)) return text;
  if (!HAS_OBJECT.test(text)) return readList(text).at(-1) ?? "";
  const images = readObjects(text).flatMap((object) => {
    const url = [...object.values()].find((value) => /^(?:https?:)?\/\//.test(value));
    return url ? { url, width: Number(object.get("width")) || 0 } : [];
  });
  return images.sort((a, b) => a.width - b.width).at(-1)?.url ?? "";
}

function unescape(literal: string): string {
  return literal.replace(
    /\\(?:u([\da-f]{4})|x([\da-f]{2})|(.))/gis,
    (_, long?: string, short?: string, character?: string) =>
      character === undefined
        ? String.fromCharCode(parseInt(long ?? short!, 16))
        : /[nrt]/.test(character)
          ? " "
          : character,
  );
}
