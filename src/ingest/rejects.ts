import { createHash } from "node:crypto";
import { appendFile, writeFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { stringify } from "csv-stringify/sync";
import { HorotoneError } from "../core/errors.js";
import { countText } from "../text/numbers.js";
import { CAUSE, describeCause } from "./causes.js";
import type { InputFile } from "./input-files.js";
import { resolvedSql } from "./logs/mentions.js";
import { rowSql } from "./logs/row-sql.js";
import type { Log } from "./logs/survey.js";
import { cleanText } from "../text/names.js";
import { cellText, lineFinder, numberedScan, placeText } from "../tables/table.js";
import { CELL_BREAK, sqlJoined, sqlText, type Workspace } from "../tables/workspace.js";

/** A totals row or a footer should not stop a small file. */
const REJECTS_ALWAYS_ALLOWED = 3;
const STRAY_FILES_NAMED = 10;

export interface RejectedRow {
  record: number;
  cause: number;
  /** The cells of the matched columns. */
  values: string[];
}

/** Hands over one file's rejected rows in order, a batch at a time. */
export type RejectLister = (
  file: InputFile,
  visit: (rows: RejectedRow[]) => Promise<void> | void,
) => Promise<void>;

/** Reads a file once more, with its rows numbered. `resolved` adds the rows rejected for what they name. */
export function logRejects(log: Log, workspace: Workspace, resolved: boolean): RejectLister {
  return async (file, visit) => {
    const cells = Object.values(file.matched).map((at = 0) => cellText(file.layout, at));
    const scan = `SELECT *, CAST(${file.id} AS UINTEGER) AS file, ${sqlText(file.owner ?? "")} AS owner FROM (${numberedScan(file)})`;
    const rows = rowSql(file, scan, `, record, ${sqlJoined(cells)} AS written`);
    const judged = resolved ? resolvedSql(log, rows, "verdict") : `SELECT *, cause AS verdict FROM (${rows})`;
    await workspace.eachChunk(
      `SELECT record, verdict, written FROM (${judged}) WHERE verdict > 0 ORDER BY record`,
      (chunk) =>
        visit(
          (chunk.getRows() as [number, number, string][]).map(([record, cause, written]) => ({
            record,
            cause,
            values: written.split(CELL_BREAK),
          })),
        ),
    );
  };
}

function valuesText({ report }: InputFile, { values }: RejectedRow): string {
  return Object.keys(report.columns)
    .map((column, at) => `${column}=${cleanText(values[at]).slice(0, 80)}`)
    .join(", ");
}

/** Where the first row with a wanted cause is, what is wrong with it, and what it says. */
async function firstReject(
  file: InputFile,
  list: RejectLister,
  isWanted: (cause: number) => boolean,
): Promise<string> {
  let first: RejectedRow | undefined;
  await list(file, (rows) => {
    first ??= rows.find(({ cause }) => isWanted(cause));
  });
  if (!first) return file.path;
  const line = (await lineFinder(file))(first.record);
  return `${placeText(file, line)}: ${describeCause(first.cause).text} (${valuesText(file, first)})`;
}

export const isFatal = (cause: number): boolean => cause > 0 && describeCause(cause).severity === "fatal";
const isFaulty = (cause: number): boolean => describeCause(cause).severity === "faulty";

/** Names the first stray date of each of the first files that have one. */
export async function strayDateNotes(files: InputFile[], list: RejectLister): Promise<string[]> {
  const notes: string[] = [];
  const withStrays = files.filter(({ rejects }) => rejects.has(CAUSE.strayDate));
  for (const file of withStrays.slice(0, STRAY_FILES_NAMED)) {
    const others = (file.rejects.get(CAUSE.strayDate) ?? 1) - 1;
    notes.push(
      `${await firstReject(file, list, (cause) => cause === CAUSE.strayDate)}. It was rejected` +
        `${others ? `, with ${countText(others)} more of this file` : ""}. If the date is right, set the window with --as-of.`,
    );
  }
  return notes;
}

export async function stopAtFatalRow(file: InputFile, list: RejectLister): Promise<never> {
  throw new HorotoneError("BAD_INPUT_FILE", `${await firstReject(file, list, isFatal)}.`);
}

/** Lists every rejected row in a CSV file, named after the inputs so that an earlier build's list stays. */
export async function writeRejects(
  files: InputFile[],
  list: RejectLister,
  folder: string,
): Promise<string | null> {
  const withRejects = files.filter(({ rejects }) => rejects.size > 0);
  if (withRejects.length === 0) return null;
  const digest = createHash("sha256").update(JSON.stringify(withRejects.map(({ report }) => report)));
  const path = resolve(join(folder, `rejects-${digest.digest("hex").slice(0, 12)}.csv`));
  await writeFile(path, "file,line,cause,values\n");
  for (const file of withRejects) {
    const finding = lineFinder(file);
    await list(file, async (rows) => {
      const lineOf = await finding;
      const records = rows.map((row) => [
        file.path,
        lineOf(row.record),
        describeCause(row.cause).text,
        valuesText(file, row),
      ]);
      await appendFile(path, stringify(records, { escape_formulas: true }));
    });
  }
  return path;
}

/** Stops the build if too much of any one file could not be read. Adverts and the like do not count. */
export async function checkRejects(
  files: InputFile[],
  list: RejectLister,
  { maxRejects, rejectsPath }: { maxRejects: number; rejectsPath: string | null },
): Promise<void> {
  for (const file of files) {
    const { read } = file.report;
    const faulty = [...file.rejects]
      .filter(([cause]) => isFaulty(cause))
      .reduce((sum, [, rows]) => sum + rows, 0);
    const allowed = maxRejects > 0 && faulty < read ? REJECTS_ALWAYS_ALLOWED : 0;
    if (faulty <= Math.max(allowed, maxRejects * read)) continue;
    throw new HorotoneError(
      "BAD_INPUT_FILE",
      `${await firstReject(file, list, isFaulty)}. ${countText(faulty)} of this file's ${countText(read)} rows were ` +
        `rejected, which is more than --max-rejects ${maxRejects} allows. They are listed in ${rejectsPath}.`,
    );
  }
}
