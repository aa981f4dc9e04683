import { rename, rm } from "node:fs/promises";
import { HorotoneError } from "../core/errors.js";
import { cannot } from "../tables/file-errors.js";

/** Has `write` fill a file beside `path`, then renames it, so that a failed write leaves the old file whole. */
export async function replaceFile(path: string, write: (draft: string) => Promise<void>): Promise<void> {
  const draft = `${path}.${process.pid}.tmp`;
  try {
    await write(draft);
    await rename(draft, path);
  } catch (cause) {
    await rm(draft, { force: true }).catch(() => undefined);
    if (cause instanceof HorotoneError) throw cause;
    cannot(`write ${path}`, cause);
  }
}
