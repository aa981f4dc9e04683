import type { InputKind } from "./counts.js";
import type { Kind } from "./kinds.js";

/** `read` equals the sum of the other four. */
export interface RowTally {
  read: number;
  used: number;
  duplicate: number;
  outsideWindow: number;
  rejected: number;
}

export interface FileReport extends RowTally {
  input: InputKind;
  path: string;
  /** The name that was given before its path. */
  label?: string;
  sha256: string;
  /** Our column name, to the header that it matched. */
  columns: Record<string, string>;
}

/** Listening logs of one shape, as positions in `files`, and how many listeners they have inside the window. */
export interface ListenerSource {
  files: number[];
  listeners: number;
}

export interface IngestReport {
  files: FileReport[];
  /** Files that were found and passed over, being empty or no log. This and the next two are absent in format 1. */
  skippedFiles?: Pick<FileReport, "input" | "path" | "label" | "sha256">[];
  listenerSources?: ListenerSource[];
  /** Other keys under which listeners are found. */
  listenerAliases?: [alias: string, key: string][];
  totals: RowTally;
  rejectCauses: { cause: string; rows: number }[];
  /** The file that lists every rejected row with its line and cause, or null if there is none. */
  rejectsPath: string | null;
  mergeCount: number;
  /** The most played merges. */
  merges: { kind: Kind; name: string; aliases: string[] }[];
  /** Sentences that a user should read, such as that whole files fell outside the window. */
  notes: string[];
}
