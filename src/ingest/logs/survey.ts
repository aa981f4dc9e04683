import type { IngestSettings } from "../../core/settings/ingest.js";
import { DAY_SECONDS } from "../../core/time.js";
import { settleDateOrder } from "../../text/dates.js";
import { CARD_COLUMNS } from "../identity/mention.js";
import type { InputFile } from "../input-files.js";
import { unreadable } from "../../tables/table.js";
import { sqlJoined, type Workspace } from "../../tables/workspace.js";
import { logSql } from "./row-sql.js";
import type { DayRows } from "./stray-dates.js";

export const LOG_INPUTS = ["spins", "artistStations", "listens"] as const;
export type LogInput = (typeof LOG_INPUTS)[number];

export interface FileSurvey {
  file: number;
  rows: number;
  newest: number;
  /** The seconds to which its times are exact: 1, 60, or a day. */
  step: number;
  /** Equal for files with the same rows, whatever their format or order. */
  fingerprint: string;
  worstCause: number;
}

/**
 * What a first pass learns of one input. Its distinct stations, seeds or users are left in the table `parents`, and
 * its distinct tracks in `items`, each with the columns `id`, `text`, `newest`, `undated`, `file`, `card` and `rows`.
 */
export interface Log {
  input: LogInput;
  files: InputFile[];
  sql: string;
  parents: string;
  items: string;
  surveys: FileSurvey[];
  days: DayRows[];
}

/** DuckDB names the file in its message when it reads several at once. */
function blame(error: unknown, files: InputFile[]): Error {
  const culprit = files.find(({ layout }) => String(error).includes(layout.path)) ?? files[0];
  return unreadable(error, culprit.path);
}

/** The first pass. It finds the distinct names, so that each is thought about once however often it was played. */
export async function surveyLog(
  input: LogInput,
  files: InputFile[],
  {
    workspace,
    dateOrder,
    endsAt,
  }: Pick<IngestSettings, "dateOrder"> & { workspace: Workspace; endsAt: number },
): Promise<Log> {
  const card = CARD_COLUMNS.map((column) =>
    files.some(({ matched }) => column in matched) ? `min(${column})` : "''",
  );
  const mayHaveCopies = files.length > 1;
  const survey = (sql: string): Promise<unknown> =>
    workspace.connection.run(`
      CREATE OR REPLACE TABLE survey AS
      SELECT GROUPING(parent) = 0 AS is_parent, GROUPING(item) = 0 AS is_item, GROUPING(day) = 0 AS is_day, day,
        coalesce(parent, item) AS text,
        min(source) AS file, CAST(count(*) AS DOUBLE) AS rows, max(cause) AS worst_cause,
        max(if(cause = 0 AND played < ${endsAt}, played, 0)) AS newest, bool_or(cause = 0 AND played = 0) AS undated,
        min(CASE WHEN played % 60 > 0 THEN 1 WHEN played % ${DAY_SECONDS} > 0 THEN 60 ELSE ${DAY_SECONDS} END) AS step,
        ${card.some((sql) => sql !== "''") ? sqlJoined(card) : "''"} AS card,
        ${mayHaveCopies ? "sum(if(played = 0, hash(parent, item, hits, exposure), 0))" : "0"} AS fingerprint
      FROM (SELECT *, file AS source, CAST(if(cause = 0, played // ${DAY_SECONDS}, 0) AS INTEGER) AS day FROM (${sql})) AS log
      GROUP BY GROUPING SETS ((parent), (item), (log.file), (day))`);

  let sql = logSql(files, false);
  try {
    await survey(sql).catch((error: unknown) => {
      // A file with line breaks inside quotes cannot be cut up between threads.
      if (!String(error).includes("parallel scanner does not support")) throw error;
      return survey((sql = logSql(files, true)));
    });
    const readers = files.map(({ dates }) => dates);
    if (settleDateOrder(readers, dateOrder)) await survey(sql);
  } catch (error) {
    throw blame(error, files);
  }

  const surveys = await workspace.rows<FileSurvey>(`
    SELECT file, rows, newest, step, CAST(fingerprint AS VARCHAR) AS fingerprint, worst_cause AS "worstCause"
    FROM survey WHERE NOT is_parent AND NOT is_item AND NOT is_day ORDER BY file`);
  const days = await workspace.rows<DayRows>("SELECT day, rows FROM survey WHERE is_day AND day > 0");
  const log = { input, files, sql, parents: `${input}_parents`, items: `${input}_items`, surveys, days };
  const distinct = (table: string, condition: string): string => `
    CREATE OR REPLACE TABLE ${table} AS
    SELECT CAST(row_number() OVER (ORDER BY text) - 1 AS UINTEGER) AS id, text, newest, undated, file, card, rows
    FROM survey WHERE ${condition} ORDER BY id;`;
  await workspace.connection.run(
    `${distinct(log.parents, "is_parent")} ${distinct(log.items, "is_item")} DROP TABLE survey`,
  );
  return log;
}
