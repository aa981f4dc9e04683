import { HorotoneError } from "../core/errors.js";
import type { Database } from "./database.js";
import { DATABASE_FORMAT } from "./format.js";

/** A build's own node. Entity `i` of the build is the node whose `horotoneId` is `firstId + i`. */
export interface StoredBuild {
  id: string;
  status: "writing" | "finished" | "deleting";
  firstId: number;
  entityCount: number;
  /** As in `Entities`. */
  kindOffsets: number[];
  /** The index of the first track. Tracks come last, so every parent is before it. */
  firstTrack: number;
  listenerShards: number;
  formatVersion: number;
  /** What the ids begin with of the chunks that hold what was worked out from its counts. */
  derived: string;
}

/** Each format keeps its derived chunks apart, so that an upgrade replaces them all at once or not at all. */
export function derivedPrefix(buildId: string): string {
  return `${buildId}/${DATABASE_FORMAT}`;
}

/** Every build, whatever its status, newest first. */
export function storedBuilds(database: Database): Promise<StoredBuild[]> {
  return database.read<StoredBuild>("read/stored-builds");
}

export function unknownBuild(buildId: string): HorotoneError {
  const message = `There is no build ${JSON.stringify(buildId)}. \`horotone builds list\` shows those that are kept.`;
  return new HorotoneError("UNKNOWN_BUILD", message);
}

export async function storedBuild(
  database: Database,
  buildId: string,
  status: StoredBuild["status"] = "finished",
): Promise<StoredBuild> {
  const build = (await storedBuilds(database)).find(({ id }) => id === buildId);
  if (build?.status !== status) throw unknownBuild(buildId);
  return build;
}
