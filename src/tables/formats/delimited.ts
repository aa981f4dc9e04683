import { parse } from "csv-parse/sync";
import type { Bytes } from "../files.js";
import { sqlText } from "../workspace.js";
import { sqlPaths, type Layout, FLAW } from "./layout.js";
import { findRecordLines } from "./record-lines.js";

const DELIMITERS = [",", "\t", ";", "|"];
/** How far down a file its header may stand. */
const HEADER_SEARCH_ROWS = 50;
/** A row and its line end. A quoted cell may hold line breaks. */
const ROW = /((?:(?<=^|[,\t;|\r\n])"(?:[^"]|"")*"(?=[,\t;|\r\n]|$)|[^\r\n])*)(?:\r\n|\n|\r|$)/g;
/** A quarter of DuckDB's default, which costs more to allocate than a day's log takes to read. */
const BUFFER_BYTES = 8_000_000;

/** The common export of Last.fm scrobbles has no header, and ends each line in a date such as `31 Jan 2024 20:48`. */
const SCROBBLE_HEADERS = ["artist", "album", "track", "utc_time"];
const SCROBBLE_DATE = /^\d\d? [A-Z][a-z]{2} \d{4},? \d\d:\d\d$/;

export interface Dialect {
  delimiter: string;
  quoted: boolean;
  /** The line on which the header ends. */
  headerLine: number;
}

function cellsOf(line: string, delimiter: string): string[] {
  const options = { delimiter, relax_quotes: true, ltrim: delimiter !== "\t", skip_records_with_error: true };
  return (parse(line, options)[0] ?? []).map((cell) => cell.trim());
}

/**
 * Tab-separated files are often written with no quoting, so that a name may open with a quote that never closes.
 * Other files are taken so only where a name goes on after its quotes, as `"Weird Al" Yankovic` does, and no cell needs them.
 */
function usesQuotes(head: string, delimiter: string): boolean {
  if (delimiter !== "\t") {
    const opening = `(?:^|[${delimiter}]) *"[^"\\n${delimiter}]+`;
    const has = (rest: string): boolean => new RegExp(opening + rest, "m").test(head);
    return !has(`" *[^"\\s${delimiter}]`) || has(`[${delimiter}]`);
  }
  const wellQuoted = /(?<=^|\t)"(?:[^"]|"")*"(?=\t|$)/gm;
  return wellQuoted.test(head) && !/(?:^|\t)"/m.test(head.replace(wellQuoted, ""));
}

function layoutOf(bytes: Bytes, headers: string[], dialect: Dialect, rowsAbove: number): Layout {
  const { delimiter, quoted, headerLine } = dialect;
  const names = headers.map((_, at) => `c${at}`);
  const quote = sqlText(quoted ? '"' : "");
  const cells = names.map((name) =>
    quoted ? name : `if(${name} LIKE '"%"', replace(${name}[2:-2], '""', '"'), ${name}) AS ${name}`,
  );
  const holdsWholeRow = (name: string): string =>
    `(contains(${name}, chr(10)) AND len(string_split(${name}, ${sqlText(delimiter)})) >= ${names.length})`;
  return {
    headers,
    path: bytes.path,
    headerLine,
    // Every column is text and nothing is guessed: DuckDB's own detection turns 007 into 7.
    scan: (paths, oneThread) => `
      SELECT file_index, ${cells.join(", ")},
        CASE WHEN trim(overflow) <> '' THEN ${FLAW.extraCells}
          WHEN ${names.map(holdsWholeRow).join(" OR ")} THEN ${FLAW.openQuote} ELSE 0 END AS flaw
      FROM read_csv(${sqlPaths(paths)}, auto_detect = false, header = false, skip = ${rowsAbove},
        delim = ${sqlText(delimiter)}, quote = ${quote}, escape = ${quote}, strict_mode = false, null_padding = true,
        parallel = ${!oneThread}, compression = '${bytes.gzipped ? "gzip" : "none"}', hive_partitioning = false,
        buffer_size = ${BUFFER_BYTES},
        columns = {${[...names, "overflow"].map((name) => `${name}: 'VARCHAR'`).join(", ")}})`,
    recordLines: () => findRecordLines(bytes, dialect),
  };
}

/** Offers each of the first rows as the header, split by the delimiter that gives it the most cells. */
export function* delimitedLayouts(bytes: Bytes, head: string): Generator<Layout> {
  let [rows, headerLine] = [0, 0];
  for (const [, row] of head.matchAll(ROW)) {
    if (++rows > HEADER_SEARCH_ROWS) return;
    headerLine += row.split(/\r\n|\n|\r/).length;
    const [{ delimiter, cells }] = DELIMITERS.map((each) => ({
      delimiter: each,
      cells: cellsOf(row, each),
    })).sort((a, b) => b.cells.length - a.cells.length);
    if (!cells.some(Boolean)) continue;
    const quoted = usesQuotes(head, delimiter);
    yield cells.length === SCROBBLE_HEADERS.length && SCROBBLE_DATE.test(cells[3]) && rows <= 2
      ? layoutOf(bytes, SCROBBLE_HEADERS, { delimiter, quoted, headerLine: 0 }, 0)
      : layoutOf(bytes, cells, { delimiter, quoted, headerLine }, rows);
  }
}
