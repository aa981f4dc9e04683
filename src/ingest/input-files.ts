import { basename, dirname, resolve, sep } from "node:path";
import { cached } from "../core/cached.js";
import { INPUT_KINDS, type InputKind, type InputPaths } from "../core/counts.js";
import { HorotoneError } from "../core/errors.js";
import type { FileReport } from "../core/ingest-report.js";
import type { IngestSettings } from "../core/settings/ingest.js";
import { fileError } from "../tables/file-errors.js";
import { plainHeader, type TableSchema } from "../tables/headers.js";
import { INPUT_SCHEMAS, parseOverrides, lastResorts } from "./columns.js";
import { DateReader } from "../text/dates.js";
import { listFiles, sha256Of } from "../tables/files.js";
import { openTable, unreadable, type Table } from "../tables/table.js";
import type { Workspace } from "../tables/workspace.js";

/** Headers that mark a service's export of one person's listening, which need not name that person. */
const PERSONAL_EXPORT = /^(?:ms_?played|track_metadata\.track_name|uts|utc_time|date\.uts)$/i;
/** Spotify and ListenBrainz cut one person's history into many files, in folders that they name themselves. */
const EXPORT_PART = /^(?:streaming_?history|endsong|\d\d?\.jsonl)/i;
const EXPORT_FOLDER = /^(?:spotify .*|my_?(?:spotify_)?data|listens|\d{4})$/i;

export interface InputFile extends Table {
  input: InputKind;
  /** Its position in the report. */
  id: number;
  /** The id of the first file of this input that has the same columns. */
  source: number;
  report: FileReport;
  /** Rejected rows by cause. */
  rejects: Map<number, number>;
  dates: DateReader;
}

/** Whose listening a file without a user column holds: the file's name, or the folder's for a part of an export. */
export function ownerOf(path: string): string {
  if (!EXPORT_PART.test(basename(path))) return basename(path).replace(/\.\w+(?:\.gz)?$/i, "");
  return (
    dirname(resolve(path))
      .split(sep)
      .findLast((folder) => !EXPORT_FOLDER.test(folder)) || "listener"
  );
}

export function reject(file: InputFile, cause: number): void {
  file.report.rejected++;
  file.rejects.set(cause, (file.rejects.get(cause) ?? 0) + 1);
}

export function emptyInput(path: string, headerLine: number): HorotoneError {
  return fileError(
    path,
    headerLine || 1,
    headerLine ? "the header has no rows below it." : "the file is empty.",
  );
}

function schemaFor(input: InputKind, headers: string[], overrides: Map<string, string>): TableSchema {
  const { columns, needs } = INPUT_SCHEMAS[input];
  const isPersonal = input === "listens" && headers.some((header) => PERSONAL_EXPORT.test(header));
  return {
    columns,
    overrides,
    lastResorts,
    needs: isPersonal ? needs.filter(([column]) => column !== "user") : needs,
  };
}

function checkOverridesUsed(overrides: Map<string, string>, files: InputFile[]): void {
  for (const [column, header] of overrides) {
    if (files.some(({ report }) => plainHeader(report.columns[column] ?? "") === plainHeader(header)))
      continue;
    throw new HorotoneError(
      "BAD_INPUT_FILE",
      `--column ${column}=${header}: no file that takes a ${column} column has the header ${header}.`,
    );
  }
}

/** Finds every input file and its columns. An empty file is passed over with a note, unless its input has no other. */
export async function openInputs(
  inputs: InputPaths,
  { column, encoding }: IngestSettings,
  workspace: Workspace,
): Promise<{ files: InputFile[]; notes: string[] }> {
  const overrides = parseOverrides(column);
  const files: InputFile[] = [];
  const notes: string[] = [];
  const sources = new Map<string, number>();
  for (const input of INPUT_KINDS) {
    const paths = await listFiles(inputs[input] ?? []);
    for (const path of paths) {
      // Both may read the whole file, so they run side by side.
      const [table, sha256] = await Promise.all([
        openTable(path, (headers) => schemaFor(input, headers, overrides), {
          workspace,
          encoding,
          note: (text) => notes.push(text),
        }),
        sha256Of(path).catch((error: unknown) => Promise.reject(unreadable(error, path))),
      ]);
      if (!table) {
        notes.push(`${path} is empty.`);
        continue;
      }
      const { headers } = table.layout;
      const id = files.length;
      const columns = Object.entries(table.matched).map(([ours, at = 0]) => [ours, headers[at]] as const);
      const source = cached(sources, JSON.stringify([input, headers]), () => id);
      const tally = { read: 0, used: 0, duplicate: 0, outsideWindow: 0, rejected: 0 };
      files.push({
        ...table,
        input,
        id,
        source,
        report: { input, path, sha256, columns: Object.fromEntries(columns), ...tally },
        rejects: new Map(),
        dates: new DateReader(path, source),
      });
    }
    if (paths.length > 0 && files.at(-1)?.input !== input) throw emptyInput(paths[0], 0);
  }
  if (files.length === 0) {
    throw new HorotoneError(
      "BAD_USER_INPUT",
      "No input was given. Pass --spins, --artist-stations or --listens.",
    );
  }
  checkOverridesUsed(overrides, files);
  return { files, notes };
}
