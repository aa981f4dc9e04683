import { foldName } from "../text/names.js";

/** Our column names, to their positions among a file's headers. */
export type Matched = Partial<Record<string, number>>;

export interface TableSchema {
  /** For each of our columns, the headers that stand for it, best first. Earlier columns choose first. */
  columns: Record<string, string[]>;
  /** Each need is met by any one of its alternatives, such as `played_at` or `spins + days`. */
  needs: string[][];
  /** Headers that the user named, by column. */
  overrides?: ReadonlyMap<string, string>;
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

export function unmetNeeds(matched: Matched, { needs }: TableSchema): string[][] {
  return needs.filter(
    (need) => !need.some((columns) => columns.split(" + ").every((name) => name in matched)),
  );
}
