import {
  DOUBLE,
  UINTEGER,
  VARCHAR,
  DuckDBScalarFunction,
  type DuckDBType,
  type DuckDBValue,
} from "@duckdb/node-api";
import { cached } from "../../core/cached.js";
import { DAY_SECONDS } from "../../core/time.js";
import { CAUSE, FLAW_CAUSES } from "../causes.js";
import { isPersonalExport } from "../columns.js";
import { LATEST_TIME } from "../../text/dates.js";
import { CARD_COLUMNS, MENTION_COLUMNS } from "../identity/mention.js";
import type { InputFile } from "../input-files.js";
import { cellText, hasContent } from "../../tables/table.js";
import {
  AMBIGUOUS_COUNT,
  readCount,
  readDecimal,
  readDuration,
  readFlag,
  ROUNDED_ID,
} from "../../text/values.js";
import { sqlJoined, sqlText, type Workspace } from "../../tables/workspace.js";
import { SHORTEST_PLAY_SECONDS } from "./repeats.js";

/** A track that the listener cut short is a play from its half, or from this many seconds if its length is unknown. */
const HALF_A_TRACK_SECONDS = 120;
const SKIP_REASON = "skip|fwdbtn|backbtn|next|forward|previous|fail|error|thumbs?.?down|manually.selected";
/** Reasons such as `auto_next` and `not_skipped` have those words, but mean that the track ran to its end. */
const FINISHED_REASON = "(auto|no|un.?skip).*";
const NOT_MUSIC =
  "(air|ad|spot|commercial)?.?break|ad(vert(isement)?)?|commercial|promo|spot|psa|podcast(.episode)?|episode|audiobook|" +
  "talk|news|weather|traffic|jingle|sweeper|liner|ident|(station|legal).?id|voice.?track|lyric.display";
/** Last.fm numbers the plays that have no date from 1, which reads as early in 1970. */
const FIRST_SCROBBLE = 365 * DAY_SECONDS;
const LARGEST_COUNT = 2 ** 32 - 1;
const ID_COLUMNS = ["user", "seed_artist_id", "artist_id", "track_id"];
const ISO_IN_UTC = String.raw`\d{4}-\d\d-\d\d[ T]\d\d:\d\d(:\d\d(\.\d+)?)?(Z|\+00(:00)?)?`;

/** Lets SQL call the readers of dates and numbers. Only values that are not in the plainest form reach them. */
export function registerReaders({ connection }: Workspace, files: InputFile[]): void {
  const register = (name: string, parameterTypes: DuckDBType[], read: (row: DuckDBValue[]) => number): void =>
    connection.registerScalarFunction(
      DuckDBScalarFunction.create({
        name,
        parameterTypes,
        returnType: DOUBLE,
        mainFunction: (_, input, output) => {
          input.visitRows((row, at) => output.setItem(at, row.includes(null) ? null : read(row)));
          output.flush();
        },
      }),
    );
  register("read_count", [VARCHAR], ([text]) => readCount(text as string));
  register("read_decimal", [VARCHAR], ([text]) => readDecimal(text as string));
  register("read_duration", [VARCHAR], ([text]) => readDuration(text as string));
  register("read_flag", [VARCHAR], ([text]) => Number(readFlag(text as string)));
  register("read_time", [VARCHAR, VARCHAR, UINTEGER], ([date, time, file]) =>
    files[file as number].dates.read(date as string, time as string),
  );
}

/** SQL for the cells of one file, by our column names. */
class Cells {
  constructor(private readonly file: InputFile) {}

  has(column: string): boolean {
    return column in this.file.matched;
  }

  text(column: string): string {
    const at = this.file.matched[column];
    return at === undefined ? "''" : cellText(this.file.layout, at);
  }

  isBlank(column: string): string {
    return `coalesce(trim(${this.text(column)}), '') = ''`;
  }

  /** The column itself, if the file stores it in a type that matches. */
  private typed(column: string, type: RegExp): string | undefined {
    const at = this.file.matched[column] ?? -1;
    return type.test(this.file.layout.types?.[at] ?? "") ? `c${at}` : undefined;
  }

  /** Three characters leave no room for a thousands separator, so DuckDB's own cast is safe for them. */
  number(column: string, reader: "read_count" | "read_decimal" | "read_duration"): string {
    const text = this.text(column);
    const typed = this.typed(column, /^(?:U?\w*INT(?:EGER)?|DOUBLE|FLOAT|DECIMAL.*)$/);
    if (typed) return `CAST(${typed} AS DOUBLE)`;
    return `coalesce(CASE WHEN strlen(${text}) <= 3 THEN TRY_CAST(${text} AS DOUBLE)
      ELSE TRY_CAST(CASE WHEN NOT contains(${text}, '.') THEN ${text} END AS DOUBLE) END, ${reader}(${text}))`;
  }

  flag(column: string): string {
    const text = this.typed(column, /^BOOLEAN$/) ?? this.text(column);
    return `coalesce(CAST(TRY_CAST(${text} AS BOOLEAN) AS DOUBLE), read_flag(${this.text(column)}))`;
  }

  seconds(): string {
    const typed = this.typed("played_at", /^(?:TIMESTAMP.*|DATE)$/);
    if (typed && !this.has("time")) return `epoch(${typed})`;
    const text = this.text("played_at");
    if (this.file.hasEpochs) {
      return `CASE WHEN TRY_CAST(${text} AS DOUBLE) < ${LATEST_TIME} THEN CAST(${text} AS DOUBLE) ELSE read_time(${text}, '', file) END`;
    }
    const plain = this.has("time") ? ISO_IN_UTC : String.raw`${ISO_IN_UTC}|\d{4}-\d\d-\d\d`;
    return `CASE WHEN strlen(${text}) = 10 AND TRY_CAST(${text} AS UINTEGER) >= 1e9 THEN CAST(${text} AS DOUBLE)
      WHEN regexp_full_match(${text}, '${plain}') THEN epoch(TRY_CAST(${text} AS TIMESTAMP))
      ELSE read_time(${text}, coalesce(${this.text("time")}, ''), file) END`;
  }

  /** Seconds for which the row was played, or null. */
  heard(): string {
    const { heard } = this.file;
    if (!heard) return "CAST(NULL AS DOUBLE)";
    return `nullif(${this.number(heard.column, heard.perSecond > 1 ? "read_count" : "read_duration")} / ${heard.perSecond}, 'NaN')`;
  }

  /** The length of the row's track in seconds, or null. */
  length(): string {
    if (this.has("duration_ms")) return `${this.number("duration_ms", "read_count")} / 1000`;
    return this.has("duration") ? this.number("duration", "read_duration") : "NULL";
  }

  matches(column: string, pattern: string): string {
    return this.has(column)
      ? `coalesce(regexp_full_match(trim(${this.text(column)}), '(?i)${pattern}'), false)`
      : "false";
  }

  /** Whether the row says that the listener or a fault ended the track. */
  isCutShort(): string {
    const reason = `${this.matches("end_reason", `.*(${SKIP_REASON}).*`)} AND NOT ${this.matches("end_reason", FINISHED_REASON)}`;
    const flagged = this.has("skipped") ? `coalesce(${this.flag("skipped")} = 1, false)` : "false";
    return `((${reason}) OR ${this.matches("type", "(track.?)?skip(ped)?")} OR ${flagged})`;
  }

  /** Cheaper than `isBlank`. Cells of spaces are caught when their names are read. */
  areEmpty(columns: string[]): string {
    return columns.map((column) => `coalesce(${this.text(column)}, '') = ''`).join(" AND ");
  }

  joined(columns: string[]): string {
    return sqlJoined(columns.map((column) => this.text(column)));
  }
}

type Check = [condition: string, cause: number];

/** How one input's columns become a row's numbers. `checks` are the conditions that reject a row, in order. */
interface RowPlan {
  parent: string;
  noParent: Check;
  hits: string;
  /** Days or starts. For spins, 0 leaves it to the station's logged days. */
  exposure: string;
  /** Tells apart plays of one track at one moment. */
  player?: string;
  needsDate: boolean;
  counts: string[];
  checks: Check[];
}

const notCount = (value: string): string =>
  `NOT coalesce(${value} BETWEEN 0 AND ${LARGEST_COUNT} AND ${value} = floor(${value}), false)`;

/** Rejects a row that was heard too briefly. A row that sums up several plays has no one reason for its end. */
function skipCheck(cells: Cells, isSum: boolean): Check {
  const length = cells.length();
  const half = `CASE WHEN ${length} BETWEEN 1 AND 480 THEN ${length} / 2 ELSE ${HALF_A_TRACK_SECONDS} END`;
  // A track of under 30 seconds is a play when it is heard to its end.
  const shortest = `CASE WHEN ${length} BETWEEN 10 AND ${SHORTEST_PLAY_SECONDS} THEN ${length} - 1 ELSE ${SHORTEST_PLAY_SECONDS} END`;
  const unfinished = isSum ? "false" : `${cells.isCutShort()} AND coalesce(heard < ${half}, true)`;
  // A log of events has a row for the start of each play, with no time played, and another for its end.
  const isStart = `heard IS NULL AND ${cells.has("end_reason") ? cells.matches("type", "play.?start") : "false"}`;
  return [`heard < ${shortest} OR (${unfinished}) OR (${isStart})`, CAUSE.skipped];
}

function spinPlan(cells: Cells, { owner }: InputFile): RowPlan {
  const hasDays = cells.has("spins") && cells.has("days");
  return {
    parent: sqlJoined([
      owner ? "owner" : cells.text("station"),
      cells.text("station_name"),
      cells.text("format"),
    ]),
    noParent: [owner ? "false" : cells.areEmpty(["station"]), CAUSE.noStation],
    hits: cells.has("spins") ? cells.number("spins", "read_count") : "1",
    exposure: hasDays ? cells.number("days", "read_decimal") : "0",
    needsDate: !hasDays,
    counts: ["spins"],
    checks: hasDays
      ? [[`NOT coalesce(exposure > 0 AND isfinite(exposure), false)`, CAUSE.badDays]]
      : [["hits = 0", CAUSE.unplayed], skipCheck(cells, cells.has("spins"))],
  };
}

function artistStationPlan(cells: Cells): RowPlan {
  const plan = {
    parent: sqlJoined(["''", cells.text("seed_artist_id"), cells.text("seed_artist")]),
    noParent: [cells.areEmpty(["seed_artist_id", "seed_artist"]), CAUSE.noSeed] satisfies Check,
    player: cells.has("user") ? `hash(${cells.text("user")}) >> 32` : undefined,
    needsDate: false,
  };
  if (!cells.has("starts")) {
    const checks: Check[] = [["NOT coalesce(hits IN (0, 1), false)", CAUSE.badFlag]];
    // Here a skip is evidence: a start that was not completed.
    const hits = cells.has("completed")
      ? cells.flag("completed")
      : `CAST(NOT (${cells.isCutShort()} OR coalesce(${cells.heard()} < ${SHORTEST_PLAY_SECONDS}, false)) AS DOUBLE)`;
    return { ...plan, hits, exposure: "1", counts: [], checks };
  }
  const completions = cells.has("completions") ? "completions" : "completed";
  return {
    ...plan,
    hits: cells.number(completions, "read_count"),
    exposure: cells.number("starts", "read_count"),
    counts: ["starts", completions],
    checks: [
      [`${notCount("hits")} OR ${notCount("exposure")}`, CAUSE.badCount],
      ["hits > exposure", CAUSE.excessCompletions],
      ["exposure = 0", CAUSE.unplayed],
    ],
  };
}

function listenPlan(cells: Cells, { owner }: InputFile): RowPlan {
  return {
    parent: owner ? "owner" : `coalesce(${cells.text("user")}, '')`,
    noParent: [owner ? "false" : cells.areEmpty(["user"]), CAUSE.noUser],
    hits: cells.has("plays") ? cells.number("plays", "read_count") : "1",
    exposure: "0",
    needsDate: false,
    counts: ["plays"],
    checks: [["hits = 0", CAUSE.unplayed], skipCheck(cells, cells.has("plays"))],
  };
}

/**
 * SQL that gives every log the same shape: `file`, `parent` (station, seed or user), `item`, the card columns, `played` (0
 * without a date), `hits`, `exposure`, `heard`, `player` and `cause`. `scan` supplies the cells, `file`, `owner` and `flaw`.
 */
export function rowSql(file: InputFile, scan: string, alsoSelect = ""): string {
  const { body } = file;
  const cells = new Cells(file);
  const planOf =
    file.input === "spins" ? spinPlan : file.input === "listens" ? listenPlan : artistStationPlan;
  const plan = planOf(cells, file);
  const textCounts = file.layout.types ? [] : plan.counts.filter((column) => cells.has(column));
  const headerCells = Object.entries(file.report.columns).map(
    ([ours, header]) => `${cells.text(ours)} = ${sqlText(header)}`,
  );
  const badDate = `NOT coalesce(seconds BETWEEN 1 AND ${LATEST_TIME}, false)`;
  const isExport = file.owner && cells.has("played_at") && isPersonalExport(file.layout.headers);
  const checks: Check[] = [
    [file.layout.types ? "false" : headerCells.join(" AND "), CAUSE.header],
    [cells.matches("type", NOT_MUSIC), CAUSE.notMusic],
    // A row with a time and nothing played is a break. Without the time, it is a footer or a broken row.
    [`${cells.areEmpty(MENTION_COLUMNS)} AND ${file.heard ? "true" : `NOT ${badDate}`}`, CAUSE.notMusic],
    [cells.areEmpty(MENTION_COLUMNS), CAUSE.noArtist],
    plan.noParent,
    ...ID_COLUMNS.filter((column) => !file.layout.types && cells.has(column)).map((column): Check => [
      `contains(${cells.text(column)}, '+') AND regexp_full_match(${cells.text(column)}, '${ROUNDED_ID}')`,
      CAUSE.roundedId,
    ]),
    ...textCounts.map((column): Check => [
      `suffix(${cells.text(column)}, '.000') AND regexp_full_match(${cells.text(column)}, '${AMBIGUOUS_COUNT}')`,
      CAUSE.ambiguousCount,
    ]),
    [`seconds BETWEEN 0 AND ${FIRST_SCROBBLE} AND ${file.input === "listens"}`, CAUSE.undated],
    [isExport ? cells.isBlank("played_at") : "false", CAUSE.undated],
    [
      plan.needsDate ? badDate : `CASE WHEN ${badDate} THEN NOT ${cells.isBlank("played_at")} END`,
      CAUSE.badDate,
    ],
    [body ? `seconds < ${body.startsAt} OR seconds >= ${body.endsAt}` : "false", CAUSE.strayDate],
    ...plan.checks,
    [notCount("hits"), CAUSE.badCount],
  ];
  return `
    SELECT file, ${plan.parent} AS parent, ${cells.joined(MENTION_COLUMNS)} AS item,
      ${CARD_COLUMNS.map((column) => `nullif(${cells.text(column)}, '') AS ${column}`).join(", ")},
      coalesce(TRY_CAST(floor(seconds) AS UINTEGER), 0) AS played,
      coalesce(TRY_CAST(hits AS UINTEGER), 0) AS hits, coalesce(CAST(exposure AS DOUBLE), 0) AS exposure,
      coalesce(TRY_CAST(heard AS USMALLINT), 0) AS heard, CAST(${plan.player ?? 0} AS UINTEGER) AS player,
      CAST(CASE WHEN flaw > 0 THEN [${FLAW_CAUSES.join()}][flaw + 1] ${checks.map(([when, cause]) => `WHEN ${when} THEN ${cause}`).join(" ")}
        ELSE 0 END AS UINTEGER) AS cause ${alsoSelect}
    FROM (
      SELECT *, ${cells.has("played_at") ? cells.seconds() : "CAST(NULL AS DOUBLE)"} AS seconds,
        ${plan.hits} AS hits, ${plan.exposure} AS exposure, ${cells.heard()} AS heard
      FROM (${scan}) WHERE ${hasContent(file)}) AS cells`;
}

/** SQL for the rows of all of one input's files. Files of one layout are read in one scan. */
export function logSql(files: InputFile[], oneThread: boolean): string {
  const groups = new Map<string, InputFile[]>();
  for (const file of files)
    cached(groups, rowSql(file, file.layout.scan([], oneThread)), () => []).push(file);
  const selects = [...groups.values()].map((group) => {
    const scan = group[0].layout.scan(
      group.map(({ layout }) => layout.path),
      oneThread,
    );
    const each = (values: string[]): string =>
      new Set(values).size === 1 ? values[0] : `[${values.join(", ")}][CAST(file_index AS BIGINT) + 1]`;
    const [file, owner] = [
      each(group.map(({ id }) => String(id))),
      each(group.map((one) => sqlText(one.owner ?? ""))),
    ];
    return rowSql(group[0], `SELECT *, CAST(${file} AS UINTEGER) AS file, ${owner} AS owner FROM (${scan})`);
  });
  return selects.join(" UNION ALL ");
}
