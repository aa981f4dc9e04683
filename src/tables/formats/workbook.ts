import { createWriteStream } from "node:fs";
import type { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { stringify } from "csv-stringify/sync";
import { cleanText } from "../../text/names.js";
import { counted } from "../../text/numbers.js";
import { fileError, NotATable } from "../file-errors.js";
import { TextFile } from "../text-file.js";
import type { Workspace } from "../workspace.js";
import { delimitedLayouts } from "./delimited.js";
import type { Layout } from "./layout.js";

const MAX_CELLS = 20_000_000;
const MAX_UNPACKED_BYTES = 300_000_000;
/** Excel's own limit. */
const MAX_ROWS = 1_048_576;
/** The opening tag of a cell or a row that has content, with its place. */
const FILLED_CELL = /<(?:\w+:)?(?:c|row)\s[^<>]{0,200}?\br=["']([A-Z]*)(\d+)["'][^<>]{0,200}(?<!\/)>/g;
const ROWS_PER_WRITE = 1000;

export const OTHER_WORKBOOK =
  "a workbook that is encrypted or not in the xlsx format. Save it as .xlsx or CSV.";

/** A cell that holds only a time of day falls on the spreadsheet's day zero. */
function dateCell(date: Date): string {
  const text = new Date(Math.round(date.getTime() / 1000) * 1000).toISOString();
  return date.getUTCFullYear() < 1905 ? text.slice(11, 19) : text.slice(0, 19).replace("T00:00:00", "");
}

function* csvOf(rows: unknown[][]): Generator<string> {
  const options = { quoted_string: true, cast: { date: dateCell, boolean: String, string: cleanText } };
  for (let at = 0; at < rows.length; at += ROWS_PER_WRITE) {
    yield stringify(rows.slice(at, at + ROWS_PER_WRITE), options);
  }
}

/** Refuses a sheet whose filled cells span too large a rectangle, since the reader fills in all of it. */
async function checkSpan(name: string, sheet: Readable, cellsBefore: number): Promise<number> {
  let [rows, columns, tail] = [0, 1, ""];
  for await (const chunk of sheet as AsyncIterable<Buffer>) {
    const text = tail + chunk.toString("latin1");
    for (const [, letters, digits] of text.matchAll(FILLED_CELL)) {
      let column = 0;
      for (const letter of letters) column = column * 26 + parseInt(letter, 36) - 9;
      [rows, columns] = [Math.max(rows, Number(digits)), Math.max(columns, column)];
      if (cellsBefore + rows * columns <= MAX_CELLS && rows <= MAX_ROWS) continue;
      throw fileError(
        name,
        Number(digits),
        `the cell ${letters}${digits} takes the workbook past the limit of ${counted(MAX_CELLS, "cell")}, ` +
          "empty ones included. Delete stray cells, or save the sheet as CSV.",
      );
    }
    tail = text.slice(-300);
  }
  return cellsBefore + rows * columns;
}

/** A workbook is read into memory whole, so its size is checked first. Any other zip is named as such. */
async function checkWorkbook(name: string, path: string): Promise<void> {
  const { openPromise } = await import("yauzl");
  const zip = await openPromise(path, { autoClose: false });
  try {
    const parts = [];
    for await (const entry of zip.eachEntry()) if (/\.(?:xml|rels)$/.test(entry.fileName)) parts.push(entry);
    if (!parts.some(({ fileName }) => fileName === "xl/workbook.xml")) {
      if (/\.(?:ods|xlsb|xlsx|numbers)$/i.test(name)) throw fileError(name, 0, OTHER_WORKBOOK);
      throw new NotATable(name, "a zip archive. Unzip it, and pass the folder.");
    }
    if (parts.reduce((bytes, part) => bytes + part.uncompressedSize, 0) > MAX_UNPACKED_BYTES) {
      const limit = `${MAX_UNPACKED_BYTES / 1e6} MB`;
      throw fileError(name, 0, `the workbook unpacks to more than the limit of ${limit}. Save it as CSV.`);
    }
    let cells = 0;
    for (const part of parts) cells = await checkSpan(name, await zip.openReadStreamPromise(part), cells);
  } finally {
    zip.close();
  }
}

/** Offers each sheet, copied to CSV with one line per row so that line numbers are the sheet's row numbers. */
export async function* workbookLayouts(
  name: string,
  path: string,
  workspace: Workspace,
): AsyncGenerator<Layout> {
  await checkWorkbook(name, path);
  const { default: readWorkbook } = await import("read-excel-file/node");
  for (const { data } of await readWorkbook(path, { parseNumber: (digits) => digits })) {
    const copy = { path: workspace.scratchPath(), gzipped: false };
    await pipeline(csvOf(data), createWriteStream(copy.path));
    yield* await delimitedLayouts(await TextFile.open(name, copy), workspace, [","]);
  }
}
