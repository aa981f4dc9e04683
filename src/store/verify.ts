import { batches, inLanes } from "./batches.js";
import { pieceIds, readChecked, withChecksum } from "./chunks.js";
import type { Database } from "./database.js";
import type { Lease } from "./lease.js";
import { storedBuild } from "./stored-build.js";

/** A piece of a blob is up to a megabyte of text. A listener shard is small, and so are most stations. */
const PER_READ = { pieces: 4, small: 100 };

function inBatches(ids: Iterable<string>, work: (ids: string[]) => Promise<unknown>): Promise<void> {
  const weigh = (id: string): number =>
    /\/(listeners|stations)\//.test(id) ? 1 : PER_READ.small / PER_READ.pieces;
  return inLanes(batches(ids, weigh, PER_READ.small), work);
}

/** Reads all of a build's chunks, a few at a time, and throws BUILD_DAMAGED if one is missing or has changed. */
export async function verifyBuild(database: Database, buildId: string): Promise<void> {
  const { derived, listenerShards } = await storedBuild(database, buildId);
  const blobs = [
    `registry/${buildId}`,
    ...["entities", "listener-rows"].map((part) => `${buildId}/${part}`),
    ...["evidence", "catalogue", "embedding", "model"].map((part) => `${derived}/${part}`),
  ];
  const pieces = await Promise.all(blobs.map((name) => pieceIds(database, name)));
  const shards = Array.from({ length: listenerShards }, (_, index) => `${buildId}/listeners/${index}`);
  const stations = (await database.read<{ parent: number }>("read/station-parents", { buildId })).map(
    ({ parent }) => `${derived}/stations/${parent}`,
  );
  await inBatches([...pieces.flat(), ...shards, ...stations], (ids) => readChecked(database, ids));
}

/** Gives a checksum to each chunk of format 1 whose id begins with `prefix`. */
export async function addChecksums({ database, write }: Lease, prefix: string): Promise<void> {
  const unchecked = await database.read<{ id: string }>("read/unchecked-chunks", { prefix });
  await inBatches(
    unchecked.map(({ id }) => id),
    async (ids) => {
      const texts = await readChecked(database, ids);
      const chunks = ids.map((id, at) => ({ id, checksum: withChecksum(id, texts[at]).checksum }));
      await write("write/checksums", { chunks });
    },
  );
}
