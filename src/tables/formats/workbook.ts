import { writeFile } from "node:fs/promises";
import { stringify } from "csv-stringify/sync";
import { cleanText } from "../../text/names.js";
import type { Workspace } from "../workspace.js";
import { delimitedLayouts } from "./delimited.js";
import type { Layout } from "./layout.js";

/** A cell that holds only a time of day falls on the spreadsheet's day zero. */
function dateCell(date: Date): string {
  const text = new Date(Math.round(date.getTime() / 1000) * 1000).toISOString();
  return date.getUTCFullYear() < 1905 ? text.slice(11, 19) : text.slice(0, 19).replace("T00:00:00", "");
}

/** Offers each sheet, copied to CSV with one line per row so that line numbers are the sheet's row numbers. */
export async function* workbookLayouts(path: string, workspace: Workspace): AsyncGenerator<Layout> {
  const { default: readWorkbook } = await import("read-excel-file/node");
  for (const { data } of await readWorkbook(path, { parseNumber: (digits) => digits })) {
    const text = stringify(data, {
      quoted_string: true,
      cast: { date: dateCell, boolean: String, string: cleanText },
    });
    const copy = workspace.scratchPath();
    await writeFile(copy, text);
    yield* delimitedLayouts({ path: copy, gzipped: false }, text);
  }
}
