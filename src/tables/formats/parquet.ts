import { dirname } from "node:path";
import { DuckDBTypeId, type DuckDBType } from "@duckdb/node-api";
import { sqlText, type Workspace } from "../workspace.js";
import { findLeaves } from "./json.js";
import { sqlPaths, type Layout } from "./layout.js";

interface Column {
  header: string;
  sql: string;
  type: string;
}

const sqlName = (name: string): string => `"${name.replaceAll('"', '""')}"`;

/** Some writers store text as bytes. Bytes that are not UTF-8, such as a hashed id, are written with escapes. */
function decoded(sql: string, type: DuckDBType): string {
  if (!String(type).includes("BLOB")) return sql;
  switch (type.typeId) {
    case DuckDBTypeId.BLOB:
      return `coalesce(try(decode(${sql})), CAST(${sql} AS VARCHAR))`;
    case DuckDBTypeId.LIST:
      return `list_transform(${sql}, lambda item: ${decoded("item", type.valueType)})`;
    case DuckDBTypeId.STRUCT: {
      const field = (name: string, at: number): string =>
        `${sqlText(name)}: ${decoded(`(${sql}).${sqlName(name)}`, type.entryTypes[at])}`;
      return `{${type.entryNames.map(field).join(", ")}}`;
    }
    default:
      return sql;
  }
}

/** Gives nested values the form that they have in JSON files: a column for each key, and a list as JSON text. */
async function* columnsOf(
  header: string,
  sql: string,
  type: DuckDBType,
  keysOf: (json: string) => ReturnType<typeof findLeaves>,
): AsyncGenerator<Column> {
  const json = `to_json(${decoded(sql, type)})`;
  if (type.typeId === DuckDBTypeId.STRUCT) {
    for (const [at, name] of type.entryNames.entries())
      yield* columnsOf(`${header}.${name}`, `(${sql}).${sqlName(name)}`, type.entryTypes[at], keysOf);
  } else if (type.typeId === DuckDBTypeId.LIST) {
    const filled = `list_filter(${decoded(sql, type)}, lambda item: item IS NOT NULL)`;
    yield { header, sql: `nullif(CAST(to_json(${filled}) AS VARCHAR), '[]')`, type: "VARCHAR" };
  } else if (type.alias === "JSON" || /^(?:MAP|VARIANT)/.test(String(type))) {
    for (const { name, pointer } of (await keysOf(json)).leaves) {
      const text = `nullif(json_extract_string(${json}, ${pointer}), '[]')`;
      yield { header: name ? `${header}.${name}` : header, sql: text, type: "VARCHAR" };
    }
  } else {
    yield {
      header,
      sql: decoded(sql, type),
      type: type.typeId === DuckDBTypeId.BLOB ? "VARCHAR" : String(type),
    };
  }
}

/** A partitioned data set keeps a column in folder names such as `station=KEXP`. `format=parquet` describes the files. */
function folderColumns(path: string, own: Column[]): Column[] {
  const keys = Array.from(
    dirname(path).matchAll(/(?<=^|[/\\])(\w+)=(?!parquet(?:$|[/\\]))/gi),
    ([, key]) => key,
  );
  return [...new Set(keys)]
    .filter((key) => !own.some(({ header }) => header.toLowerCase() === key.toLowerCase()))
    .map((key) => {
      const value = String.raw`regexp_extract(source_path, '^(?:.*[/\\])?${key}=([^/\\]*)[/\\]', 1)`;
      const sql = `nullif(url_decode(${value}), '__HIVE_DEFAULT_PARTITION__')`;
      return { header: key, sql, type: "VARCHAR" };
    });
}

export async function* parquetLayouts(path: string, workspace: Workspace): AsyncGenerator<Layout> {
  const source = (paths: string[], options = ""): string =>
    `read_parquet(${sqlPaths(paths)}, hive_partitioning = false${options})`;
  const keysOf = (json: string): ReturnType<typeof findLeaves> =>
    findLeaves(`SELECT ${json} AS json FROM ${source([path])} AS record`, workspace);
  const shape = await workspace.connection.runAndReadAll(`FROM ${source([path])} LIMIT 0`);
  const own: Column[] = [];
  for (const [at, name] of shape.columnNames().entries()) {
    for await (const column of columnsOf(name, `record.${sqlName(name)}`, shape.columnType(at), keysOf))
      own.push(column);
  }
  const folders = folderColumns(path, own);
  const columns = [...own, ...folders];
  yield {
    headers: columns.map(({ header }) => header),
    types: columns.map(({ type }) => type),
    folderColumns: folders.length,
    path,
    headerLine: 0,
    scan: (paths) => `
      SELECT file_index, ${columns.map(({ sql }, at) => `${sql} AS c${at}`).join(", ")}, 0 AS flaw
      FROM ${source(paths, folders.length > 0 ? ", filename = 'source_path'" : "")} AS record`,
  };
}
