import { existsSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { InputKind } from "../core/counts.js";
import { HorotoneError } from "../core/errors.js";
import { fileError, NotATable } from "../tables/file-errors.js";
import type { Layout } from "../tables/formats/layout.js";
import type { OpenOptions } from "../tables/formats/layouts.js";
import { matchColumns, plainHeader, type TableSchema } from "../tables/headers.js";
import { cellText, MissingColumns, openTable, unreadable, type Table } from "../tables/table.js";
import { DateReader, isWeekdayOrClock } from "../text/dates.js";
import { INPUT_SCHEMAS, isPersonalExport, OWNER_COLUMN, schemaFor } from "./columns.js";
import { cellValue } from "./identity/mention.js";
import { EXPORT_PART } from "./owners.js";
import type { InputPath } from "./sources.js";

export interface OpenedFile extends Table {
  /** The one station or listener that the file says it belongs to. */
  nameInside?: string;
  /** Its dates are epoch times, so a small number among them is not a spreadsheet's date. */
  hasEpochs?: boolean;
  /** The column of time played, and how many of its units make a second. */
  heard?: { column: string; perSecond: number };
}

/** The files in which Spotify and ListenBrainz describe the account, from the folder of its history. */
const ACCOUNT_FILES = ["Userdata.json", "user.json", "../../user.json"];
/** The keys under which a wrapper or an account file names its owner. */
const OWNER_KEY = {
  user: /(?:^|\.)user(?:[_.]?(?:name|id))?$/i,
  station: /(?:^|\.)(?:station|callsign)(?:[_.]?(?:name|id))?$/i,
};
/** These headers may stand over a date, but also over a weekday, a time of day or a number of seconds. */
const VAGUE_DATE = /^(?:day|start|time|played|playtime|timeplayed)$/;
const SAMPLE_ROWS = 2000;
/** Times played are in milliseconds if half are above `most`, and in minutes if all are below `least`. */
const USUAL_SECONDS = { least: 30, most: 3600 };

/** The distinct values of a column, in its first rows or in all. */
async function valuesOf(
  { path, layout, matched }: Table,
  column: string,
  { workspace }: OpenOptions,
  rows: "first" | "all" = "first",
): Promise<string[]> {
  if (!(column in matched)) return [];
  const found = await workspace
    .rows<{ cell: string }>(
      `SELECT DISTINCT cell FROM (SELECT ${cellText(layout, matched[column] ?? 0)} AS cell
      FROM (${layout.scan([layout.path], true)}) ${rows === "first" ? `LIMIT ${SAMPLE_ROWS}` : ""}) LIMIT ${SAMPLE_ROWS}`,
    )
    .catch((error: unknown) => Promise.reject(unreadable(error, path)));
  return [...new Set(found.map(({ cell }) => cellValue(cell)))].filter(Boolean);
}

/** The first records of a JSON or Parquet file. Those of other files are seen when they are tried as the header. */
async function firstRecords(layout: Layout, { workspace }: OpenOptions): Promise<string[][]> {
  if (layout.headerLine > 0 || layout.headers.length === 0) return [];
  const cells = layout.headers.map((_, at) => `coalesce(${cellText(layout, at)}, '') AS c${at}`);
  const sql = `SELECT ${cells.join()} FROM (${layout.scan([layout.path], true)}) LIMIT 50`;
  return (await workspace.rows<Record<string, string>>(sql)).map((row) => Object.values(row));
}

function headerOf({ layout, matched }: Table, column: string): string {
  return layout.headers[matched[column] ?? -1] ?? "";
}

/** The name in an export's own column, else the one in the wrapper round its plays or in its account file. */
async function findNameInside(
  table: Table,
  column: "user" | "station",
  offered: string[][],
  options: OpenOptions,
): Promise<string | undefined> {
  const { path, layout, matched } = table;
  if (column in matched) {
    const isName = /name|apple|@attr/i.test(headerOf(table, "user")) && isPersonalExport(layout.headers);
    const names = isName ? await valuesOf(table, column, options, "all") : [];
    return names.length === 1 ? names[0] : undefined;
  }
  const ownerKeys = (headers: string[]): string[] =>
    headers.filter((header) => OWNER_KEY[column].test(header)).map(plainHeader);
  const isWrapped = layout.headerLine === 0 && offered.length > 1 && ownerKeys(offered[0]).length > 0;
  const accounts = EXPORT_PART.test(basename(path)) ? ACCOUNT_FILES : [];
  const source = isWrapped ? path : accounts.map((name) => join(dirname(path), name)).find(existsSync);
  const schemaOf = (headers: string[]): TableSchema => ({
    columns: { owner: ownerKeys(headers) },
    needs: [],
  });
  const around = source && (await openTable(source, schemaOf, { ...options, note: undefined }));
  const names = around ? await valuesOf(around, "owner", options, "all") : [];
  if (names.length <= 1) return names[0];
  throw fileError(
    path,
    0,
    `it holds lists for ${names[0]}, ${names[1]} and perhaps others. Give each play its ${column}, or each ${column} a file.`,
  );
}

/** Finds the column of time played. Its header gives the unit, or else the size of its values does. */
async function findHeard(table: Table, options: OpenOptions): Promise<OpenedFile["heard"]> {
  if ("ms_played" in table.matched) return { column: "ms_played", perSecond: 1000 };
  if ("seconds_played" in table.matched) return { column: "seconds_played", perSecond: 1 };
  const column = "time_played" in table.matched ? "time_played" : "time";
  const header = headerOf(table, column);
  if (column === "time" && !/^(?:timeplayed|playedtime|playtime)$/.test(plainHeader(header))) return;
  const numbers = (await valuesOf(table, column, options)).map(Number);
  // A column that was never filled in says nothing about skips.
  if (numbers.every((value) => value === 0)) return;
  if (column === "time") {
    // `Time played` is a length only if it holds numbers and the dates have a time of day of their own.
    const hasClock = (await valuesOf(table, "played_at", options)).some((value) => /:|\d{10}/.test(value));
    if (!hasClock || numbers.some(Number.isNaN) || numbers.every((value) => value <= 1)) return;
  }
  if (/min/i.test(header) || numbers.every((value) => value < USUAL_SECONDS.least))
    return { column, perSecond: 1 / 60 };
  const large = numbers.filter((value) => value > USUAL_SECONDS.most);
  return { column, perSecond: large.length >= numbers.length / 2 ? 1000 : 1 };
}

/**
 * Whether a file that lacks columns is a log all the same, given its first rows. Either a
 * header says what was played and when, how often or for whom, or the rows have two names and a date or a count.
 * Exports come with many other files that have such rows, so there the header decides alone.
 */
function resemblesLog(rows: string[][], input: InputKind, { path, place }: InputPath): boolean {
  const context =
    place === "export" ? /^(?:played_at|user)/ : /^(?:played_at|plays|spins|starts|user|station|seed)/;
  const isHeader = (cells: string[]): boolean => {
    const columns = Object.keys(matchColumns(cells, INPUT_SCHEMAS[input]));
    return [/^(?:artist|title|track_id)/, context].every((names) => columns.some((name) => names.test(name)));
  };
  const dates = new DateReader(path);
  const isPlay = (cells: string[]): boolean => {
    const others = cells.filter((cell) => !/^\d+$/.test(cell) && !(dates.read(cell) > 0));
    return others.length < cells.length && others.filter((cell) => /\p{L}/u.test(cell)).length >= 2;
  };
  if (rows.some(isHeader)) return true;
  return place !== "export" && (isPlay(rows[0]) || rows.filter(isPlay).length > 1);
}

/**
 * Opens one input file, and settles from its values what its headers leave open. Returns undefined for an empty
 * file. For one that was found in a folder and is nothing like a log, it returns the error that says what it lacks.
 */
export async function openFile(
  input: InputKind,
  given: InputPath,
  overrides: Map<string, string>,
  options: OpenOptions,
  notDates: string[] = [],
): Promise<OpenedFile | HorotoneError | undefined> {
  const owner = OWNER_COLUMN[input];
  const offered: string[][] = [];
  const schemaOf = (headers: string[]): TableSchema => {
    offered.push(headers);
    return schemaFor(input, headers, { ...given, overrides, notDates });
  };
  const isLog = owner !== undefined || input === "artistStations";

  const table = await openTable(given.path, schemaOf, options).catch(async (error: unknown) => {
    if (error instanceof NotATable && given.place !== "named") return error;
    if (!(error instanceof MissingColumns && isLog)) throw error;
    if (given.place === "folder")
      offered.push(...(await firstRecords(error.nearest, options).catch(() => [])));
    if (given.place !== "named" && !resemblesLog(offered, input, given)) return error;
    const [column, alternative] = error.unmet[0];
    if ((column === owner && !alternative) || (column === "title" && input === "listens"))
      error.message += ` If none of them is the ${column}, pass --column ${column}= with nothing after it.`;
    if (given.place !== "named") error.message += " If the file is no log, move it out of the folder.";
    throw error;
  });
  if (!table || table instanceof HorotoneError || !isLog) return table;

  const header = plainHeader(headerOf(table, "played_at"));
  const dates = (): Promise<string[]> => valuesOf(table, "played_at", options);
  if (VAGUE_DATE.test(header) && !overrides.has("played_at")) {
    const values = await dates();
    if (values.length > 0 && values.every((value) => isWeekdayOrClock(value) || /^\d{1,4}$/.test(value)))
      return openFile(input, given, overrides, options, [...notDates, header]);
  }
  const mayHaveEpochs = input === "listens" && /^(?:timestamp|listenedat|time|date)$/.test(header);
  return {
    ...table,
    hasEpochs:
      /uts$|unix|epoch/.test(header) ||
      (mayHaveEpochs && (await dates()).some((value) => /^1\d{9}$/.test(value))),
    heard: await findHeard(table, options),
    nameInside: owner && (await findNameInside(table, owner, offered, options)),
  };
}
