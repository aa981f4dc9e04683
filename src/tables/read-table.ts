import { tmpdir } from "node:os";
import { HorotoneError } from "../core/errors.js";
import { fileError } from "./file-errors.js";
import { bytesOf } from "./files.js";
import { FLAWS } from "./formats/layout.js";
import { plainHeader, type TableSchema } from "./headers.js";
import { eachRecord, lineFinder, openTable, placeText, unreadable } from "./table.js";
import { withText } from "./text-file.js";
import { withWorkspace } from "./workspace.js";

export interface TableRow {
  line: number;
  /** Trimmed text for every column asked for. An absent optional column reads as empty. */
  values: Record<string, string>;
}

/** Keyed by our own names. Columns that have a `position`, from 0, may come in a file with no header. */
type Columns = Record<string, { aliases?: string[]; optional?: boolean; position?: number }>;

/** Visits the rows of a side file in any format that the logs may have. */
export async function eachTableRow(
  path: string,
  columns: Columns,
  visit: (row: TableRow) => void,
): Promise<void> {
  const entries = Object.entries(columns);
  const schema: TableSchema = {
    columns: Object.fromEntries(
      entries.map(([name, { aliases = [] }]) => [name, [name, ...aliases].map(plainHeader)]),
    ),
    needs: entries.flatMap(([name, { optional }]) => (optional ? [] : [[name]])),
    positions: Object.fromEntries(
      entries.flatMap(([name, { position }]) => (position === undefined ? [] : [[name, position]])),
    ),
  };
  await withWorkspace(tmpdir(), 1, async (workspace) => {
    const table = await openTable(path, () => schema, { workspace });
    if (!table) throw fileError(path, 1, "the file is empty.");
    const lineOf = await lineFinder(table);
    const { headers } = table.layout;
    const used = Object.values(table.matched) as number[];
    await eachRecord(table, workspace, (cells, record, flaw) => {
      const line = lineOf(record);
      if (flaw) throw new HorotoneError("BAD_INPUT_FILE", `${placeText(table, line)}: ${FLAWS[flaw]}.`);
      // Files that were joined end to end repeat their header.
      if (used.every((at) => cells[at].trim() === headers[at])) return;
      const values: TableRow["values"] = {};
      for (const [name] of entries) values[name] = cells[table.matched[name] ?? cells.length]?.trim() ?? "";
      visit({ line, values });
    });
  });
}

export async function readTable(path: string, columns: Columns): Promise<TableRow[]> {
  const rows: TableRow[] = [];
  await eachTableRow(path, columns, (row) => rows.push(row));
  return rows;
}

/** The lines of a text file that is not a table, decoded as tables are. */
export function readLines(path: string): Promise<string[]> {
  return withWorkspace(tmpdir(), 1, async (workspace) =>
    withText(await bytesOf(path), { workspace }, async (text) => {
      const blocks: string[][] = [];
      for await (const { block } of text.blocks())
        blocks.push(
          block
            .toString()
            .replace(/\r\n$|[\r\n]$/, "")
            .split(/\r\n?|\n/),
        );
      return blocks.flat();
    }),
  ).catch((error: unknown) => Promise.reject(unreadable(error, path)));
}
