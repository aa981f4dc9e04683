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
  sha256: string;
  /** Our column name, to the header that it matched. */
  columns: Record<string, string>;
}

export interface IngestReport {
  files: FileReport[];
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
