import { HorotoneError } from "../core/errors.js";

/** What is wrong with an input file. `line` counts from 1, and is 0 for a problem of the whole file. */
export function fileError(
  path: string,
  line: number,
  problem: string,
  options?: ErrorOptions,
): HorotoneError {
  return new HorotoneError("BAD_INPUT_FILE", `${path}${line ? `, line ${line}` : ""}: ${problem}`, options);
}

/** The system's refusal of `attempt`, such as `write vectors.txt`, on a path that the user chose. */
export function cannot(attempt: string, cause: unknown): never {
  throw new HorotoneError("BAD_USER_INPUT", `Cannot ${attempt}: ${(cause as Error).message}`, { cause });
}

/** An archive, or another file that is no table at all. One that was only found in a folder may be passed over. */
export class NotATable extends HorotoneError {
  constructor(path: string, problem: string) {
    super("BAD_INPUT_FILE", `${path}: ${problem}`);
  }
}
