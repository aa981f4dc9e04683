import type { Workspace } from "../workspace.js";
import { sqlPaths, type Layout } from "./layout.js";

export async function* parquetLayouts(path: string, workspace: Workspace): AsyncGenerator<Layout> {
  const source = (paths: string[]): string => `read_parquet(${sqlPaths(paths)})`;
  const columns = await workspace.rows<{ column_name: string; column_type: string }>(
    `DESCRIBE FROM ${source([path])}`,
  );
  const cells = columns.map(({ column_name: name }, at) => `"${name.replaceAll('"', '""')}" AS c${at}`);
  yield {
    headers: columns.map((column) => column.column_name),
    types: columns.map((column) => column.column_type),
    path,
    headerLine: 0,
    scan: (paths) => `SELECT file_index, ${cells.join(", ")}, 0 AS flaw FROM ${source(paths)}`,
  };
}
