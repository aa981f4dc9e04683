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

/** The items of a JSON or Python list, or of text with `;`, `|` or `,` between them. */
export function readList(text: string): string[] {
  const inner = /^[[{](.*)[\]}]$/.exec(text)?.[1];
  const items =
    inner === undefined
      ? text.split(/[;|]/.test(text) ? /[;|]/ : ",")
      : Array.from(inner.matchAll(/\s*(?:"((?:\\.|[^"\\])*)"|'((?:\\.|[^'\\])*)'|([^,]+))/g), (match) =>
          unescape(match[1] ?? match[2] ?? match[3]),
        );
  return [...new Set(items.map(cleanText).filter(Boolean))];
}

function unescape(literal: string): string {
  return literal.replace(/\\(?:u([\da-f]{4})|(.))/gi, (_, code?: string, character?: string) =>
    code ? String.fromCharCode(parseInt(code, 16)) : (character ?? ""),
  );
}
