import { createWriteStream } from "node:fs";
import { pipeline } from "node:stream/promises";
import { NotATable } from "../file-errors.js";
import type { Bytes } from "../files.js";
import type { TextFile } from "../text-file.js";
import { sqlText, type Workspace } from "../workspace.js";
import { FLAW, MAX_COLUMNS, numberedHeader, sqlPaths, type Layout } from "./layout.js";
import { requoted, RowReader } from "./quotes.js";
import { findRecordLines } from "./record-lines.js";

/** Those that are rarer inside names come first, and win a tie in a file with no header. */
const DELIMITERS = ["\t", "|", ";", ","];
/** How far down a file its header may stand. */
const HEADER_SEARCH_ROWS = 50;
/** A quarter of DuckDB's default, which costs more to allocate than a day's log takes to read. */
const BUFFER_BYTES = 8_000_000;

/** The common export of Last.fm scrobbles has no header, and ends each line in a date such as `31 Jan 2024 20:48`. */
const SCROBBLE_HEADERS = ["artist", "album", "track", "utc_time"];
const SCROBBLE_DATE = /^\d\d? [A-Z][a-z]{2} \d{4},? \d\d:\d\d$/;

/** One of the first rows, as one delimiter cuts it. */
interface Cut {
  reader: RowReader;
  cells: string[];
  end: number;
}

function layoutOf(bytes: Bytes, headers: string[], delimiter: string, headerLine: number): Layout {
  const names = headers.map((_, at) => `c${at}`);
  return {
    headers,
    path: bytes.path,
    headerLine,
    // Every column is text and nothing is guessed: DuckDB's own detection turns 007 into 7.
    scan: (paths, oneThread) => `
      SELECT file_index, ${names.join(", ")}, if(trim(overflow) <> '', ${FLAW.extraCells}, 0) AS flaw
      FROM read_csv(${sqlPaths(paths)}, auto_detect = false, header = false, skip = ${headerLine},
        delim = ${sqlText(delimiter)}, quote = '"', escape = '"', strict_mode = false, null_padding = true,
        parallel = ${!oneThread}, compression = '${bytes.gzipped ? "gzip" : "none"}', hive_partitioning = false,
        buffer_size = ${BUFFER_BYTES},
        columns = {${[...names, "overflow"].map((name) => `${name}: 'VARCHAR'`).join(", ")}})`,
    recordLines: () => findRecordLines(bytes, { delimiter, quoted: true, headerLine }),
  };
}

/** Each of the first rows that has content, as every delimiter cuts it. The cut with the most cells comes first. */
function firstRows(head: string, readers: RowReader[]): { cuts: Cut[]; line: number }[] {
  const text = head.replace(/\r\n?/g, "\n");
  const rows = [];
  for (let [at, line, count] = [0, 0, 0]; at < text.length && count < HEADER_SEARCH_ROWS; count++) {
    const cuts = readers.toReversed().map((reader) => {
      const { cells, end } = reader.read(text, at, Infinity);
      return { reader, end, cells: cells.map((cell) => cell.trim()) };
    });
    const [{ cells, end }] = cuts.sort((a, b) => b.cells.length - a.cells.length);
    line += text.slice(at, end).split("\n").length;
    at = end + 1;
    if (cells.some(Boolean)) rows.push({ cuts, line });
  }
  return rows;
}

/**
 * Reads the whole file once, which checks its encoding and the length of its lines. It is tidy if DuckDB can read it as
 * it is: DuckDB drops a letter after a stray quote, and after a lone CR in a file of CRLFs.
 */
async function inspect(file: TextFile, reader: RowReader): Promise<{ isTidy: boolean; hasGaps: boolean }> {
  let [isTidy, hasGaps] = [true, false];
  for await (const { block } of file.blocks()) {
    if (!isTidy) continue;
    const text = block.toString("latin1");
    const hasReturns = text.includes("\r");
    isTidy =
      !(hasReturns && /\r(?!\n)/.test(text)) &&
      (!text.includes('"') || reader.tidyUntil(text, 0) === text.length);
    hasGaps ||= /^[\r\n]/.test(text) || text.includes("\n\n") || (hasReturns && text.includes("\n\r"));
  }
  return { isTidy, hasGaps };
}

/** Offers each of the first rows as the header, and last the file as one that has no header. */
export async function delimitedLayouts(
  file: TextFile,
  workspace: Workspace,
  delimiters = DELIMITERS,
): Promise<Layout[]> {
  if (file.head.split(/[\r\n]/, 1)[0].includes("\0"))
    throw new NotATable(file.name, "not a CSV, TSV, JSON, Parquet or xlsx file.");
  const readers = delimiters.map((delimiter) => new RowReader(delimiter));
  const rows = firstRows(file.head, readers);
  const widths = (reader: RowReader): number[] =>
    rows.map(({ cuts }) => cuts.find((cut) => cut.reader === reader)!.cells.length);
  const rowsCut = (reader: RowReader): number => widths(reader).filter((width) => width > 1).length;
  const [usual] = readers.toSorted((a, b) => rowsCut(b) - rowsCut(a));
  const { isTidy, hasGaps } = await inspect(file, usual);

  const offer = (headers: string[], reader: RowReader, headerLine: number): Layout => {
    const layout = layoutOf(file.bytes, headers, reader.delimiter, headerLine);
    if (isTidy && reader === usual) {
      return hasGaps ? layout : { ...layout, recordLines: async () => (record) => record + headerLine };
    }
    const prepare = async (): Promise<Layout> => {
      const path = workspace.scratchPath();
      await pipeline(requoted(file, reader, { headerLine, width: headers.length }), createWriteStream(path));
      return layoutOf({ path, gzipped: false }, headers, reader.delimiter, headerLine);
    };
    return { ...layout, prepare };
  };
  const layouts = rows.map(({ cuts: [{ cells, reader }], line }) => {
    const isScrobble = cells.length === SCROBBLE_HEADERS.length && SCROBBLE_DATE.test(cells[3]) && line <= 2;
    if (isScrobble) return offer(SCROBBLE_HEADERS, reader, 0);
    // A spreadsheet may write thousands of empty cells after the last header.
    return offer(cells.slice(0, Math.max(MAX_COLUMNS, cells.findLastIndex(Boolean) + 1)), reader, line);
  });
  if (rows.length === 0) return [];
  // The commonest width, so that a row with a separator inside a name is still found out.
  const all = widths(usual);
  const share = (width: number): number => all.filter((each) => each === width).length;
  const [commonest] = all.toSorted((a, b) => share(b) - share(a) || b - a);
  // Names hold no tabs, so there a longer row is one with an optional last column.
  const width = usual.delimiter === "\t" ? Math.max(...all) + 1 : commonest;
  const numbers = Array.from({ length: width }, (_, at) => numberedHeader(at));
  return [...layouts, { ...offer(numbers, usual, 0), isHeaderless: true }];
}
