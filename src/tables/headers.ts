import { foldName } from "../text/names.js";
import { numberedHeader, type Layout } from "./formats/layout.js";

/** A row of data may hold one word that we know as a header, such as the title `Time`, but hardly two. */
export const HEADER_WORDS = 2;

/** Our column names, to their positions among a file's headers. */
export type Matched = Partial<Record<string, number>>;

export interface TableSchema {
  /** For each of our columns, the headers that stand for it, best first. Earlier columns choose first. */
  columns: Record<string, string[]>;
  /** Each need is met by any one of its alternatives, such as `played_at` or `spins + days`. */
  needs: string[][];
  /** Headers or column numbers that the user named, by column. */
  overrides?: ReadonlyMap<string, string>;
  /** Where the columns are in a file with no header, from 0. The user's numbers in `overrides` take its place. */
  positions?: Record<string, number>;
  /** More headers that may stand for a column that is still unmatched, given what the file has. */
  lastResorts?: (matched: Matched, headers: string[]) => [column: string, headers: string[]][];
}

/** A header without case, spacing, punctuation or a remark such as `(UTC)`. A unit of milliseconds is kept. */
export function plainHeader(header: string): string {
  return foldName(header).replace(/\((?!ms\)).*\)$|[^\p{L}\p{N}]/gu, "");
}

export function matchColumns(headers: string[], { columns, overrides, lastResorts }: TableSchema): Matched {
  const free: (string | undefined)[] = headers.map(plainHeader);
  const matched: Matched = {};
  const claim = (column: string, candidates: string[]): void => {
    const header = candidates.find((candidate) => free.includes(candidate));
    if (header === undefined || column in matched) return;
    const position = free.indexOf(header);
    matched[column] = position;
    free[position] = undefined;
  };
  for (const [column, header] of overrides ?? []) if (column in columns) claim(column, [plainHeader(header)]);
  for (const [column, candidates] of Object.entries(columns)) claim(column, candidates);
  for (const [column, candidates] of lastResorts?.(matched, headers) ?? []) claim(column, candidates);
  return matched;
}

/** The overrides that are column numbers, as positions. The headers 0, 1, 2 that pandas writes are taken as names. */
function numberedColumns(
  headers: string[],
  { columns, overrides, positions }: TableSchema,
): [string, number][] {
  if (!overrides) return Object.entries(positions ?? {});
  const filled = headers.filter(Boolean);
  if (filled.length > 1 && filled.every((header, at) => header === String(at))) return [];
  return [...overrides].flatMap(([column, header]) =>
    column in columns && /^[1-9]\d{0,2}$/.test(header) ? [[column, Number(header) - 1]] : [],
  );
}

/**
 * Matches a layout's headers by name, and then by number. One build may mix files with and without a header, so a
 * number never displaces a name. `isData` marks a row that is no header, and below it numbers make no row into one.
 */
export function matchLayout(
  layout: Layout,
  schema: TableSchema,
  belowData: boolean,
): { layout: Layout; matched: Matched; isData: boolean } {
  const numbered = numberedColumns(layout.headers, schema);
  const names = [...(schema.overrides ?? [])].filter(
    ([column]) => !numbered.some(([each]) => each === column),
  );
  const byName = (headers: string[]): Matched =>
    matchColumns(headers, { ...schema, overrides: new Map(names) });
  const headers = [...layout.headers];
  const matched = byName(headers.slice(0, headers.length - (layout.folderColumns ?? 0)));
  const add = (column: string, at: number): boolean => {
    const isFree = at < headers.length && !(column in matched) && !Object.values(matched).includes(at);
    if (isFree) matched[column] = at;
    return isFree;
  };
  if (layout.folderColumns) for (const [column, at = 0] of Object.entries(byName(headers))) add(column, at);

  const isRow = layout.headerLine > 0;
  if (isRow && numbered.length > 0 && Object.keys(matched).length < HEADER_WORDS) {
    return { layout, matched: {}, isData: numbered.filter(([, at]) => headers[at]).length >= HEADER_WORDS };
  }
  // The keys of JSON objects have no order to number them by.
  if (isRow ? !belowData && schema.overrides : layout.isHeaderless || layout.types) {
    for (const [column, at] of numbered) if (add(column, at)) headers[at] = numberedHeader(at);
  }
  return { layout: { ...layout, headers }, matched, isData: false };
}

export function unmetNeeds(matched: Matched, { needs }: TableSchema): string[][] {
  return needs.filter(
    (need) => !need.some((columns) => columns.split(" + ").every((name) => name in matched)),
  );
}
