import { cached } from "../core/cached.js";
import { INPUT_KINDS, type InputKind, type InputPaths } from "../core/counts.js";
import { HorotoneError } from "../core/errors.js";
import type { FileReport, IngestReport } from "../core/ingest-report.js";
import type { IngestSettings } from "../core/settings/ingest.js";
import { fileError, NotATable } from "../tables/file-errors.js";
import { plainHeader } from "../tables/headers.js";
import { OWNER_COLUMN, parseOverrides } from "./columns.js";
import { DateReader } from "../text/dates.js";
import { sha256Of } from "../tables/files.js";
import { unreadable } from "../tables/table.js";
import type { Workspace } from "../tables/workspace.js";
import type { Span } from "./logs/count.js";
import { openFile, type OpenedFile } from "./open-file.js";
import { formerListenerKeys, nameOwners } from "./owners.js";
import { listInput, type InputPath } from "./sources.js";

export interface InputFile extends OpenedFile, InputPath {
  input: InputKind;
  /** Its position in the report. */
  id: number;
  /** The id of the first file of this input that has the same columns. */
  source: number;
  report: FileReport;
  /** Rejected rows by cause. */
  rejects: Map<number, number>;
  dates: DateReader;
  /** The station or listener of all its rows, where it has no column for that or is one person's export. */
  owner?: string;
  /** Rows dated outside this are stray. It is set only where the logs have such rows. */
  body?: Span;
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

function checkOverridesUsed(overrides: Map<string, string>, files: InputFile[]): void {
  for (const [column, header] of overrides) {
    const used = files.map(({ report }) => plainHeader(report.columns[column] ?? ""));
    if (!header || used.includes(plainHeader(header))) continue;
    throw new HorotoneError(
      "BAD_INPUT_FILE",
      `--column ${column}=${header}: no file that takes a ${column} column has the header ${header}.`,
    );
  }
}

function skipNote(path: string, fault: HorotoneError | undefined): string {
  if (fault instanceof NotATable) return `Skipped ${fault.message}`;
  return fault ? `${path} was skipped, as its columns are not those of a log.` : `${path} is empty.`;
}

/** Finds every input file and its columns. One that is empty or no log is passed over, unless its input has no other. */
export async function openInputs(
  inputs: InputPaths,
  { column, encoding }: IngestSettings,
  workspace: Workspace,
): Promise<
  { files: InputFile[] } & Required<Pick<IngestReport, "notes" | "skippedFiles" | "listenerAliases">>
> {
  const overrides = parseOverrides(column);
  const files: InputFile[] = [];
  const notes: string[] = [];
  const skippedFiles: IngestReport["skippedFiles"] = [];
  const sources = new Map<string, number>();
  for (const input of INPUT_KINDS) {
    const paths = await listInput(inputs[input]);
    let firstFault: HorotoneError | undefined;
    for (const given of paths) {
      const { path, label } = given;
      // Both may read the whole file, so they run side by side.
      const [table, sha256] = await Promise.all([
        openFile(input, given, overrides, { workspace, encoding, note: (text) => notes.push(text) }),
        sha256Of(path).catch((error: unknown) => Promise.reject(unreadable(error, path))),
      ]);
      if (!table || table instanceof HorotoneError) {
        firstFault ??= table;
        notes.push(skipNote(path, table));
        skippedFiles.push({ input, path, label, sha256 });
        continue;
      }
      const { headers } = table.layout;
      const id = files.length;
      const columns = Object.entries(table.matched).map(([ours, at = 0]) => [ours, headers[at]] as const);
      const source = cached(sources, JSON.stringify([input, headers]), () => id);
      const tally = { read: 0, used: 0, duplicate: 0, outsideWindow: 0, rejected: 0 };
      files.push({
        ...given,
        ...table,
        input,
        id,
        source,
        report: { input, path, label, sha256, columns: Object.fromEntries(columns), ...tally },
        rejects: new Map(),
        dates: new DateReader(path, source),
      });
    }
    const own = files.filter((file) => file.input === input);
    if (paths.length > 0 && own.length === 0) throw firstFault ?? emptyInput(paths[0].path, 0);
    if (OWNER_COLUMN[input]) nameOwners(own, OWNER_COLUMN[input]);
  }
  if (files.length === 0) {
    throw new HorotoneError(
      "BAD_USER_INPUT",
      "No input was given. Pass --spins, --artist-stations or --listens.",
    );
  }
  checkOverridesUsed(overrides, files);
  const personal = files.filter(({ input, owner }) => input === "listens" && owner);
  return { files, notes, skippedFiles, listenerAliases: formerListenerKeys(personal) };
}
