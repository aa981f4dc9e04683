import { HorotoneError } from "../core/errors.js";
import { counted } from "../text/numbers.js";
import { fileError } from "./file-errors.js";
import { HEADER_WORDS, matchLayout, unmetNeeds, type Matched, type TableSchema } from "./headers.js";
import { MAX_COLUMNS, type Layout } from "./formats/layout.js";
import { layoutsOf, type OpenOptions } from "./formats/layouts.js";
import { CELL_BREAK, sqlJoined, type Workspace } from "./workspace.js";

/** A file whose header has been found and matched to our columns. */
export interface Table {
  path: string;
  layout: Layout;
  matched: Matched;
}

/** Words a failure of DuckDB or another reader for the user, naming the file that it happened in. */
export function unreadable(error: unknown, path: string): HorotoneError {
  if (error instanceof HorotoneError) return error;
  const message = error instanceof Error ? error.message : String(error);
  if (message.startsWith("ENOENT") && message.includes(path)) return fileError(path, 0, "no such file.");
  const line = /CSV Error on Line: (\d+)/.exec(message)?.[1];
  const cause = message
    .split(/\n\n|\nPossible/, 1)[0]
    .replaceAll("\n", " ")
    .slice(0, 400);
  return fileError(path, Number(line ?? 0), `cannot be read: ${cause}`, { cause: error });
}

/** A file has no header that meets the needs in `unmet`. `nearest` is the layout that came closest. */
export class MissingColumns extends HorotoneError {
  constructor(
    readonly unmet: string[][],
    readonly nearest: Layout,
    { code, message }: HorotoneError,
  ) {
    super(code, message);
  }
}

interface Attempt extends Table {
  schema: TableSchema;
  found: number;
}

function missingColumns({ path, layout, matched, schema, found }: Attempt, hasRows: boolean): HorotoneError {
  const unmet = unmetNeeds(matched, schema);
  const flag = `--column ${unmet[0][0].split(" ")[0]}=`;
  const advice =
    layout.isHeaderless || (hasRows && found < HEADER_WORDS)
      ? ` To use one of them, pass ${flag}HEADER. If the file has no header, name each column by its number, as in ${flag}1.`
      : ` To use one of them, pass ${flag}HEADER.`;
  const error = fileError(
    path,
    layout.headerLine,
    `missing column ${unmet.map((need) => need.join(" or ")).join("; missing column ")}. ` +
      `The columns are: ${layout.headers.join(", ").slice(0, 400)}.${schema.overrides ? advice : ""}`,
  );
  return new MissingColumns(unmet, layout, error);
}

/** Takes the first layout that has the columns needed. Returns undefined for a file or page with nothing in it. */
export async function openTable(
  path: string,
  schemaFor: (headers: string[]) => TableSchema,
  options: OpenOptions,
): Promise<Table | undefined> {
  let nearest: Attempt | undefined;
  let [hasRows, belowData] = [false, false];
  try {
    for await (const offered of layoutsOf(path, options)) {
      const schema = schemaFor(offered.headers);
      const { layout, matched, isData } = matchLayout(offered, schema, belowData);
      const found = Object.keys(matched).length;
      if (unmetNeeds(matched, schema).length === 0) {
        if (layout.headers.length <= MAX_COLUMNS)
          return {
            path,
            matched,
            layout: { ...((await layout.prepare?.()) ?? layout), headers: layout.headers },
          };
        throw fileError(path, layout.headerLine, `more than the limit of ${counted(MAX_COLUMNS, "column")}.`);
      }
      // A page may name its listener and give a count, but a record names more.
      if (layout.isEmptyPage && found <= HEADER_WORDS) return undefined;
      belowData ||= isData;
      hasRows ||= layout.isHeaderless ?? false;
      if (!nearest || found > nearest.found) nearest = { path, layout, matched, schema, found };
    }
  } catch (error) {
    throw unreadable(error, path);
  }
  if (nearest) throw missingColumns(nearest, hasRows);
  return undefined;
}

/** SQL for a cell as text. A whole number stored as a float loses its `.0`, so that ids match across files. */
export function cellText({ types }: Layout, position: number): string {
  const type = types?.[position] ?? "VARCHAR";
  if (type === "VARCHAR") return `c${position}`;
  const text = `CAST(c${position} AS VARCHAR)`;
  return /^(?:DOUBLE|FLOAT|DECIMAL.*)$/.test(type) ? `regexp_replace(${text}, '\\.0+$', '')` : text;
}

/** SQL that is true of a row with anything in it. Testing one cell first spares most rows the rest. */
export function hasContent({ layout, matched }: Table): string {
  if (layout.types) return "true";
  const cells = layout.headers.map((_, at) => `c${at}`);
  return `CASE WHEN c${Object.values(matched)[0]} >= '!' THEN true
    ELSE regexp_matches(concat(${cells.join(", ")}), '[^\\s\\x{a0}\\x1a]') END`;
}

/** SQL for one file's rows in order, numbered from 1 in `record`. */
export function numberedScan({ layout }: Table): string {
  return `SELECT *, CAST(row_number() OVER () AS UINTEGER) AS record FROM (${layout.scan([layout.path], true)})`;
}

/** Visits every row that has content, with all of its cells as written. */
export async function eachRecord(
  table: Table,
  workspace: Workspace,
  visit: (cells: string[], record: number, flaw: number) => void,
): Promise<void> {
  const cells = table.layout.headers.map(
    (_, at) => `replace(${cellText(table.layout, at)}, '${CELL_BREAK}', ' ')`,
  );
  await workspace
    .eachRow<[string, number, number]>(
      `SELECT ${sqlJoined(cells)}, record, flaw FROM (${numberedScan(table)}) WHERE ${hasContent(table)}`,
      ([row, record, flaw]) => visit(row.split(CELL_BREAK), record, flaw),
    )
    .catch((error: unknown) => Promise.reject(unreadable(error, table.path)));
}

/** Maps ascending record numbers to lines. In JSON arrays and Parquet, the record's own number stands in. */
export async function lineFinder({ layout }: Table): Promise<(record: number) => number> {
  return (await layout.recordLines?.()) ?? ((record) => record);
}

export function placeText({ path, layout }: Table, line: number): string {
  return `${path}, ${layout.recordLines ? "line" : "record"} ${line}`;
}
