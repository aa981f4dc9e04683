import type { Snapshot } from "../../core/build.js";
import { hasCode } from "../../core/errors.js";
import type { BuildReader } from "../../core/store.js";

/** Undefined for a damaged build. A new build is the cure for one, so it does without what it would have taken over. */
export function snapshotIfWhole(store: BuildReader, buildId: string): Promise<Snapshot | undefined> {
  return store.readSnapshot(buildId).catch((error: unknown) => {
    if (hasCode(error, "BUILD_DAMAGED")) return undefined;
    throw error;
  });
}
