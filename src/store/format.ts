import { HorotoneError } from "../core/errors.js";

/** The version of what the store keeps in Neo4j. `app/build/upgrade.ts` brings older builds up to it. */
export const DATABASE_FORMAT = 2;
/** The version of the files that it writes: backups, exports and the managed server's record. */
export const FORMAT_VERSION = 1;

export function refuseNewerFormat(what: string, version: number, newest = FORMAT_VERSION): void {
  if (version <= newest) return;
  throw new HorotoneError(
    "FORMAT_TOO_NEW",
    `${what} has format version ${version}, but this Horotone reads only up to ${newest}. Upgrade Horotone.`,
  );
}
