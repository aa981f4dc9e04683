import { Neo4jError } from "neo4j-driver";
import { hasCode, HorotoneError } from "../../core/errors.js";
import { KINDS } from "../../core/kinds.js";
import { inLanes, ranges, type Range } from "../batches.js";
import type { Database, Parameters } from "../database.js";
import { Lease } from "../lease.js";
import { readState } from "../state.js";
import { storedBuild, type StoredBuild } from "../stored-build.js";

/** Generous, since a transaction that outgrows the heap stalls the whole server. */
const HEAP_BYTES_PER_LABEL = 3500;
const LABELS_PER_BATCH = 20_000;

function span({ firstId, kindOffsets }: StoredBuild, range: Range): Parameters {
  return { firstId, kinds: KINDS, kindOffsets, ...range };
}

function relabelTracks(lease: Lease, statement: string, build: StoredBuild): Promise<void> {
  const tracks = ranges({ start: build.firstTrack, end: build.entityCount }, LABELS_PER_BATCH);
  return inLanes(tracks, (range) => lease.write(statement, span(build, range)));
}

/** Finishes a switch that had moved the pointer, or undoes one that had not: either way an inactive build loses its labels. */
export async function settleLabels(lease: Lease): Promise<void> {
  const { unsettledBuildId } = await readState(lease.database);
  if (unsettledBuildId === null) return;
  await relabelTracks(lease, "write/unpublish", await storedBuild(lease.database, unsettledBuildId));
  await lease.write("write/end-switch");
}

/** Settles a switch whose process has died. One that is still under way, or a user who may not write, leaves it be. */
export async function settleAbandonedSwitch(database: Database): Promise<void> {
  try {
    await Lease.hold(database, settleLabels);
  } catch (error) {
    if (!hasCode(error, "BUILD_IN_PROGRESS", "STORE_REFUSED")) throw error;
  }
}

/**
 * Moves the public labels and the pointer together. Where there are too many tracks for one transaction, the new
 * ones are labelled before it and the old ones unlabelled after, so a pattern with a labelled parent always sees
 * one whole build.
 */
async function switchBuilds(
  lease: Lease,
  from: StoredBuild | null,
  to: StoredBuild,
  inSteps: boolean,
): Promise<void> {
  const atOnce = (build: StoredBuild): Parameters =>
    span(build, { start: 0, end: inSteps ? build.firstTrack : build.entityCount });
  await lease.write("write/begin-switch", { buildId: to.id });
  if (inSteps) await relabelTracks(lease, "write/publish", to);
  await lease.transaction(async (run) => {
    if (from) await run("write/unpublish", atOnce(from));
    await run("write/publish", atOnce(to));
    await run("write/point-to-build", { buildId: to.id, previousBuildId: from?.id ?? null });
  });
  // Not part of the transaction, because a reader can see one part of a commit before another.
  if (!inSteps) await lease.write("write/end-switch").catch(() => undefined);
}

/** The label changes that one transaction can hold: none, on a server that does not tell its heap size. */
async function labelLimit(database: Database): Promise<number> {
  // Asked as a write, so that a cluster's leader answers.
  const [heap] = await database.write<{ bytes: number }>("read/heap").catch(() => []);
  return (heap?.bytes ?? 0) / HEAP_BYTES_PER_LABEL;
}

/** `limit` overrides the number of label changes above which the switch goes in steps. */
export async function activateBuild(lease: Lease, buildId: string, limit?: number): Promise<void> {
  const { database } = lease;
  const to = await storedBuild(database, buildId);
  const { activeBuildId } = await readState(database);
  if (activeBuildId === buildId) return;
  const from = activeBuildId === null ? null : await storedBuild(database, activeBuildId);
  const inSteps = (from?.entityCount ?? 0) + to.entityCount > (limit ?? (await labelLimit(database)));
  try {
    await switchBuilds(lease, from, to, inSteps);
  } catch (error) {
    const { cause } = error as Error;
    if (!(cause instanceof Neo4jError && cause.code.endsWith("ConstraintValidationFailed"))) throw error;
    throw new HorotoneError(
      "BUILD_INVALID",
      `Build ${buildId} cannot be activated, because a constraint that is not Horotone's forbids it: ${cause.message}. ` +
        "Give Horotone a database of its own, or drop that constraint.",
      { cause },
    );
  } finally {
    // The outcome is decided by now. If this fails, the state node still tells the next command to do it.
    await settleLabels(lease).catch(() => undefined);
  }
}
