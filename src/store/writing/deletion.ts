import { inLanes, ranges } from "../batches.js";
import type { Parameters } from "../database.js";
import type { Lease } from "../lease.js";
import { RELATIONSHIP_TYPES } from "../link-rows.js";
import { readState } from "../state.js";
import { storedBuilds, type StoredBuild } from "../stored-build.js";

const NODES_PER_BATCH = 10_000;
const LINKS_PER_BATCH = 10_000;
/** Neo4j loads a value to delete it, and these nodes hold large ones. */
const BULKY_NODES_PER_BATCH = 50;

async function deleteAll(
  lease: Lease,
  statement: string,
  parameters: Parameters,
  limit: number,
): Promise<void> {
  for (let deleted = limit; deleted === limit;) {
    [{ deleted }] = await lease.write<{ deleted: number }>(statement, { ...parameters, limit });
  }
}

export function deleteChunks(lease: Lease, prefix: string): Promise<void> {
  return deleteAll(lease, "delete/chunks", { prefix }, BULKY_NODES_PER_BATCH);
}

/** Deletes a build's relationships of these types, and its near misses. */
export async function deleteLinks(
  lease: Lease,
  { firstId, entityCount }: StoredBuild,
  types: readonly string[],
): Promise<void> {
  const whole = { start: 0, end: entityCount };
  await deleteAll(lease, "delete/rejected", { firstId, ...whole }, BULKY_NODES_PER_BATCH);
  await inLanes(ranges(whole, NODES_PER_BATCH), (range) =>
    deleteAll(lease, "delete/links", { firstId, types, ...range }, LINKS_PER_BATCH),
  );
}

async function deleteBuild(lease: Lease, build: StoredBuild): Promise<void> {
  const { id, firstId, entityCount } = build;
  const whole = { start: 0, end: entityCount };
  await lease.write("delete/mark", { buildId: id });
  await deleteChunks(lease, `${id}/`);
  await deleteLinks(lease, build, RELATIONSHIP_TYPES);
  await inLanes(ranges(whole, NODES_PER_BATCH), (range) =>
    lease.write("delete/entities", { firstId, ...range }),
  );
  await lease.write("delete/build", { buildId: id });
  await lease.write("delete/registries");
}

/** Removes what a killed or failed process left half written or half deleted. */
export async function deleteUnfinished(lease: Lease): Promise<void> {
  for (const build of await storedBuilds(lease.database)) {
    if (build.status !== "finished") await deleteBuild(lease, build);
  }
}

/** The build active before the present one is spared, since a server may still be serving it. */
export async function pruneBuilds(lease: Lease, keep: number): Promise<string[]> {
  const { activeBuildId, previousBuildId, unsettledBuildId } = await readState(lease.database);
  const spared = [activeBuildId, previousBuildId, unsettledBuildId];
  const finished = (await storedBuilds(lease.database)).filter(({ status }) => status === "finished");
  const doomed = finished.slice(keep).filter(({ id }) => !spared.includes(id));
  for (const build of doomed) await deleteBuild(lease, build);
  return doomed.map(({ id }) => id);
}
