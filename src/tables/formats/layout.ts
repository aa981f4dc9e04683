import { sqlText } from "../workspace.js";

/** What can be wrong with the shape of a row. A row's `flaw` is a position here. */
export const FLAWS = ["", "more cells than the header has; a separator inside a value needs quotes"];
export const FLAW = { extraCells: 1 };

export const MAX_COLUMNS = 2000;

/** The header of a column that is known by its number, which counts from 1. */
export function numberedHeader(position: number): string {
  return `#${position + 1}`;
}

/** One way to see a file as a table. A file may offer several: any line could be the header, any sheet the log. */
export interface Layout {
  headers: string[];
  /** The file that DuckDB reads: the user's own, or a converted copy. */
  path: string;
  /**
   * SQL giving `file_index`, a column `c0`, `c1`, … for each header, and `flaw`: 0, or the code of what is wrong
   * with the row's shape. It takes several files that share this layout.
   */
  scan(paths: string[], oneThread: boolean): string;
  /** DuckDB's type for each column. Absent where all are text. */
  types?: string[];
  /** The line that holds the header, or 0 where the format has none. */
  headerLine: number;
  /** The line on which each record starts. Absent where rows are counted as records, not lines. */
  recordLines?(): Promise<(record: number) => number>;
  /** Does the work that only the chosen layout needs, and gives the layout to scan. */
  prepare?(): Promise<Layout>;
  /** How many of the last headers come from the names of folders. They never displace a column of the file's own. */
  folderColumns?: number;
  /** Takes every row as data, and has numbers for headers. */
  isHeaderless?: boolean;
  /** A JSON page whose list has nothing in it. */
  isEmptyPage?: boolean;
}

/** DuckDB takes every path as a glob, so brackets, stars and question marks are escaped. */
export function sqlPaths(paths: string[]): string {
  return `[${paths.map((path) => sqlText(path.replace(/[[*?]/g, "[$&]"))).join(", ")}]`;
}
