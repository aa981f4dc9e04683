import { stripVTControlCharacters } from "node:util";
import { stringify } from "csv-stringify/sync";
import type { QueryTable } from "../store/analyst/run-query.js";
import { tableText } from "./table-text.js";

/** A table is for reading. CSV and JSON hold every row and every digit. */
const TABLE = { rows: 1000, cellLength: 60, digits: 6 };

export function* jsonLines({ columns, rows }: QueryTable): Generator<string> {
  yield "[";
  for (const [at, row] of rows.entries()) {
    const object = Object.fromEntries(columns.map((column, index) => [column, row[index]]));
    yield `${at === 0 ? "" : ","}\n  ${JSON.stringify(object)}`;
  }
  yield rows.length === 0 ? "]\n" : "\n]\n";
}

export function* csvLines({ columns, rows }: QueryTable): Generator<string> {
  for (const row of [columns, ...rows])
    yield stringify([row], { escape_formulas: true, cast: { boolean: String } });
}

function shortened(text: string): string {
  return text.length > TABLE.cellLength ? `${text.slice(0, TABLE.cellLength - 1)}…` : text;
}

/** A map takes a line for each key. */
function cellText(value: unknown, nested = false): string {
  if (typeof value === "string") return shortened(stripVTControlCharacters(value));
  if (typeof value === "number")
    return String(Number.isInteger(value) ? value : Number(value.toPrecision(TABLE.digits)));
  if (Array.isArray(value)) return shortened(`[${value.map((item) => cellText(item, true)).join(", ")}]`);
  if (typeof value !== "object" || value === null) return JSON.stringify(value);
  const entries = Object.entries(value).map(([key, part]) => `${key}: ${cellText(part, true)}`);
  return nested ? `{${entries.join(", ")}}` : entries.sort().join("\n");
}

export function* tableLines({ columns, rows }: QueryTable): Generator<string> {
  const cells = rows.slice(0, TABLE.rows).map((row) => row.map((value) => cellText(value)));
  yield `${tableText({ head: columns, rows: cells })}\n`;
  if (rows.length > TABLE.rows)
    yield `The first ${TABLE.rows} of ${rows.length} rows. --csv and --json give them all.\n`;
}
