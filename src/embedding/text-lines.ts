import { readFile } from "node:fs/promises";
import { gunzipSync } from "node:zlib";
import { HorotoneError } from "../core/errors.js";
import { fileError } from "../tables/file-errors.js";

/** The lines of a UTF-8 file, which is gzipped if its name ends in `.gz`. */
export async function readLines(path: string): Promise<string[]> {
  try {
    const bytes = await readFile(path);
    const text = new TextDecoder("utf-8", { fatal: true }).decode(
      path.endsWith(".gz") ? gunzipSync(bytes) : bytes,
    );
    if (text.includes("\0")) throw new Error("it holds zero bytes");
    return text.split(/\r\n?|\n/);
  } catch (cause) {
    throw new HorotoneError(
      "BAD_INPUT_FILE",
      `Cannot read ${path} as UTF-8 text: ${(cause as Error).message}`,
      { cause },
    );
  }
}

const QUOTED_LENGTH = 60;

/** An error that names line `at`, counted from 0, and quotes its start. */
export function lineError(
  path: string,
  lines: readonly string[],
  at: number,
  problem: string,
): HorotoneError {
  const quoted = JSON.stringify(lines[at].slice(0, QUOTED_LENGTH));
  return fileError(path, at + 1, `${problem}. The line begins ${quoted}.`);
}
