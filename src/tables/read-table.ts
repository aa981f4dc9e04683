import { tmpdir } from "node:os";
import { HorotoneError } from "../core/errors.js";
import { fileError } from "./file-errors.js";
import { FLAWS } from "./formats/layout.js";
import { plainHeader, type TableSchema } from "./headers.js";
import { eachRecord, lineFinder, openTable, placeText } from "./table.js";
import { withWorkspace } from "./workspace.js";

export interface TableRow {
  line: number;
  /** Trimmed text for every column asked for. An absent optional column reads as empty. */
  values: Record<string, string>;
}

/** Reads a small side file in any format that the logs may have. `columns` is keyed by our own names. */
export async function readTable(
  path: string,
  columns: Record<string, { aliases?: string[]; optional?: boolean }>,
): Promise<TableRow[]> {
  const names = Object.keys(columns);
  const schema: TableSchema = {
    columns: Object.fromEntries(
      names.map((name) => [name, [name, ...(columns[name].aliases ?? [])].map(plainHeader)]),
    ),
    needs: names.filter((name) => !columns[name].optional).map((name) => [name]),
  };
  return withWorkspace(tmpdir(), 1, async (workspace) => {
    const table = await openTable(path, () => schema, { workspace });
    if (!table) throw fileError(path, 1, "the file is empty.");
    const lineOf = await lineFinder(table);
    const rows: TableRow[] = [];
    await eachRecord(table, workspace, (cells, record, flaw) => {
      const line = lineOf(record);
      if (flaw) throw new HorotoneError("BAD_INPUT_FILE", `${placeText(table, line)}: ${FLAWS[flaw]}.`);
      const values = names.map((name) => [name, cells[table.matched[name] ?? -1]?.trim() ?? ""] as const);
      rows.push({ line, values: Object.fromEntries(values) });
    });
    return rows;
  });
}
