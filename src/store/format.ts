import { HorotoneError } from "../core/errors.js";

/** The version of everything that the store writes: the graph, the managed server's record and backups. */
export const FORMAT_VERSION = 1;

export function refuseNewerFormat(what: string, version: number, newest = FORMAT_VERSION): void {
  if (version <= newest) return;
  throw new HorotoneError(
    "FORMAT_TOO_NEW",
    `${what} has format version ${version}, but this Horotone reads only up to ${newest}. Upgrade Horotone.`,
  );
}
