import { existsSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { InputKind } from "../core/counts.js";
import { HorotoneError } from "../core/errors.js";
import { fileError, NotATable } from "../tables/file-errors.js";
import type { OpenOptions } from "../tables/formats/layouts.js";
import { matchColumns, plainHeader, type TableSchema } from "../tables/headers.js";
import { cellText, openTable, unreadable, type Table } from "../tables/table.js";
import { DateReader, isWeekdayOrClock } from "../text/dates.js";
import { OWNER_COLUMN, schemaFor } from "./columns.js";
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

/** Headers that mark a service's export of one person's listening. */
export const PERSONAL_EXPORT =
  /^(?:ms_?played|track_metadata\.track_name|uts|utc_time|.*date\.uts|apple id number)$/i;
/** The files in which Spotify and ListenBrainz describe the account, from the folder of its history. */
const ACCOUNT_FILES = ["Userdata.json", "user.json", "../../user.json"];
/** The keys under which a wrapper or an account file names its owner. */
const OWNER_KEY = {
  user: /(?:^|\.)user(?:[_.]?(?:name|id))?$/i,
  station: /(?:^|\.)(?:station|callsign)(?:[_.]?(?:name|id))?$/i,
};
const SAMPLE_ROWS = 2000;
/** No track is played for this many seconds, so such a time played is in milliseconds. */
const TOO_MANY_SECONDS = 10_000;

/** The distinct values of a column, in its first rows or in all. */
async function valuesOf(
  { path, layout, matched }: Table,
  column: string,
  { workspace }: OpenOptions,
  rows?: number,
): Promise<string[]> {
  const found = await workspace
    .rows<{ cell: string }>(
      `SELECT DISTINCT cell FROM (SELECT ${cellText(layout, matched[column] ?? 0)} AS cell
      FROM (${layout.scan([layout.path], true)}) ${rows ? `LIMIT ${rows}` : ""}) LIMIT ${SAMPLE_ROWS}`,
    )
    .catch((error: unknown) => Promise.reject(unreadable(error, path)));
  return [...new Set(found.map(({ cell }) => cellValue(cell)))].filter(Boolean);
}

/** The owners that a JSON file names outside its list of plays. */
async function namesAround(path: string, key: RegExp, options: OpenOptions): Promise<string[]> {
  const table = await openTable(
    path,
    (headers) => ({
      columns: { owner: headers.filter((header) => key.test(header)).map(plainHeader) },
      needs: [],
    }),
    { ...options, note: undefined },
  );
  return table && "owner" in table.matched ? valuesOf(table, "owner", options) : [];
}

async function findNameInside(
  table: Table,
  column: "user" | "station",
  isWrapped: boolean,
  options: OpenOptions,
): Promise<string | undefined> {
  const { path, layout, matched } = table;
  const at = matched[column];
  if (at !== undefined) {
    const isExport =
      /name|apple|@attr/i.test(layout.headers[at]) &&
      layout.headers.some((header) => PERSONAL_EXPORT.test(header));
    const names = column === "user" && isExport ? await valuesOf(table, column, options) : [];
    return names.length === 1 ? names[0] : undefined;
  }
  const account =
    EXPORT_PART.test(basename(path)) &&
    ACCOUNT_FILES.map((name) => join(dirname(path), name)).find(existsSync);
  const source = isWrapped ? path : account;
  const names = source ? await namesAround(source, OWNER_KEY[column], options) : [];
  if (names.length <= 1) return names[0];
  throw fileError(
    path,
    0,
    `it holds lists for ${names[0]}, ${names[1]} and perhaps others. Give each play its ${column}, or each ${column} a file.`,
  );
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
): Promise<OpenedFile | HorotoneError | undefined> {
  const owner = OWNER_COLUMN[input];
  const isLog = owner !== undefined || input === "artistStations";
  const offered: string[][] = [];
  const notDates = new Set<string>();
  const schemaOf = (headers: string[]): TableSchema => {
    offered.push(headers);
    const schema = schemaFor(input, headers, { ...given, overrides });
    if (notDates.size > 0)
      schema.columns.played_at = schema.columns.played_at.filter((header) => !notDates.has(header));
    return schema;
  };
  /** It says both what was played, and when, how often or for whom. */
  const resemblesLog = (headers: string[]): boolean => {
    const columns = Object.keys(matchColumns(headers, schemaFor(input, headers, { ...given, overrides })));
    const has = (names: RegExp): boolean => columns.some((column) => names.test(column));
    return has(/^(?:artist|title|track_id)/) && has(/^(?:played_at|plays|spins|starts|user|station|seed)/);
  };

  for (;;) {
    let table: OpenedFile | undefined;
    try {
      table = await openTable(given.path, schemaOf, options);
    } catch (error) {
      if (error instanceof NotATable && !given.isNamed) return error;
      const lacks =
        error instanceof HorotoneError && /missing column (\w+)( or played_at)?/.exec(error.message);
      if (!lacks || !isLog) throw error;
      // A first row that holds a date is a log with no header.
      const isBare = offered[0].some(
        (cell) => /\d{4}/.test(cell) && new DateReader(given.path).read(cell) > 0,
      );
      if (!given.isNamed && !isBare && !offered.some(resemblesLog)) return error;
      if (!lacks[2] && (lacks[1] === owner || (lacks[1] === "title" && input === "listens")))
        error.message += ` If none of them is the ${lacks[1]}, pass --column ${lacks[1]}= with nothing after it.`;
      throw error;
    }
    if (!table || !isLog) return table;
    const { layout, matched } = table;
    const headerOf = (column: string): string => plainHeader(layout.headers[matched[column] ?? -1] ?? "");
    const sample = (column: string): Promise<string[]> => valuesOf(table, column, options, SAMPLE_ROWS);

    // These headers may stand over a date, but also over a weekday, a time of day or a number of seconds.
    const header = headerOf("played_at");
    if (/^(?:day|start|time|played|playtime|timeplayed)$/.test(header) && !overrides.has("played_at")) {
      const values = await sample("played_at");
      const isNoDate =
        values.length > 0 && values.every((value) => isWeekdayOrClock(value) || /^\d{1,4}$/.test(value));
      if (isNoDate) {
        notDates.add(header);
        continue;
      }
    }
    table.hasEpochs =
      /uts$|unix|epoch/.test(header) ||
      (input === "listens" &&
        /^(?:timestamp|listenedat|time|date)$/.test(header) &&
        (await sample("played_at")).some((value) => /^1\d{9}$/.test(value)));
    if ("ms_played" in matched) table.heard = { column: "ms_played", perSecond: 1000 };
    else if ("seconds_played" in matched) table.heard = { column: "seconds_played", perSecond: 1 };
    else if ("time_played" in matched || /^(?:timeplayed|playedtime|playtime)$/.test(headerOf("time"))) {
      const column = "time_played" in matched ? "time_played" : "time";
      const numbers = (await sample(column)).map(Number);
      const isLength =
        column !== "time" ||
        (numbers.every((value) => value >= 0) &&
          numbers.some((value) => value > 1) &&
          (await sample("played_at")).some((value) => /:|\d{10}/.test(value)));
      if (isLength)
        table.heard = { column, perSecond: numbers.some((value) => value > TOO_MANY_SECONDS) ? 1000 : 1 };
    }
    if (owner) {
      const isWrapped =
        layout.headerLine === 0 &&
        offered.some(
          (headers) =>
            headers.join() !== layout.headers.join() && headers.some((each) => OWNER_KEY[owner].test(each)),
        );
      table.nameInside = await findNameInside(table, owner, isWrapped, options);
    }
    return table;
  }
}
