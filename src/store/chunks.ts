import { crc32 } from "node:zlib";
import { decode, encode } from "cbor-x";
import { HorotoneError } from "../core/errors.js";
import { inLanes, ranges, type Range } from "./batches.js";
import type { Database, Run } from "./database.js";
import { readState } from "./state.js";
import { storedBuilds } from "./stored-build.js";

/**
 * Bulk data is kept on nodes of its own, as base64. The driver moves text with native copies but byte arrays one
 * byte at a time, which is several times slower.
 */
export interface Chunk {
  id: string;
  data: string;
  checksum: number;
}

/** What the database gave for an id, not yet checked. Format 1 kept no checksum. */
export interface StoredChunk {
  id: string;
  data: unknown;
  checksum: number | null;
}

const CHUNK_BYTES = 768 * 1024;
const COLUMN_TYPES = {
  Uint8Array,
  Int8Array,
  Uint16Array,
  Int16Array,
  Uint32Array,
  Int32Array,
  Float32Array,
  Float64Array,
};
type ColumnType = keyof typeof COLUMN_TYPES;
type Tree = Record<string, unknown>;

/** A blob's first chunk. Part 0 is the value in CBOR without its typed arrays; each of those is a part of its own. */
interface Manifest {
  skeletonBytes: number;
  columns: { path: string[]; type: ColumnType; length: number }[];
}

/** The checksum covers the id, so that it also catches a whole chunk in another's place. */
export function withChecksum(id: string, data: string): Chunk {
  return { id, data, checksum: crc32(data, crc32(id)) };
}

function damaged(id: string, problem: string): HorotoneError {
  const [owner] = id.split("/");
  const message =
    owner === "registry"
      ? `The registry of keys is damaged: chunk ${id} ${problem}. Restore a backup, or activate a build that is whole.`
      : `Build ${owner} is damaged: chunk ${id} ${problem}. Activate another build, or build again.`;
  return new HorotoneError("BUILD_DAMAGED", message);
}

function checked({ id, data, checksum }: StoredChunk): string {
  if (typeof data !== "string") throw damaged(id, "is missing");
  if (checksum !== null && checksum !== withChecksum(id, data).checksum)
    throw damaged(id, "fails its checksum");
  return data;
}

function decoded<Value>(id: string, bytes: Buffer): Value {
  try {
    return decode(bytes) as Value;
  } catch {
    throw damaged(id, "cannot be decoded");
  }
}

export function toChunk(id: string, value: unknown): Chunk {
  return withChecksum(id, encode(value).toString("base64"));
}

export function fromChunk<Value>(chunk: StoredChunk): Value {
  return decoded(chunk.id, Buffer.from(checked(chunk), "base64"));
}

function bytesOf({ buffer, byteOffset, byteLength }: ArrayBufferView): Buffer {
  return Buffer.from(buffer, byteOffset, byteLength);
}

function* pieces(name: string, sizes: number[]): Generator<Range & { id: string; part: number }> {
  for (const [part, size] of sizes.entries()) {
    for (const range of ranges({ start: 0, end: size }, CHUNK_BYTES))
      yield { id: `${name}/${part}/${range.start}`, part, ...range };
  }
}

function* piecesOf(name: string, parts: Buffer[]): Generator<{ id: string; bytes: Buffer }> {
  const sizes = parts.map(({ length }) => length);
  for (const { id, part, start, end } of pieces(name, sizes))
    yield { id, bytes: parts[part].subarray(start, end) };
}

/** Stores a value of any size. Its typed arrays are sent from where they lie, with no copy of the whole. */
export async function writeBlob(write: Run, name: string, value: object): Promise<void> {
  const columns: Manifest["columns"] = [];
  const parts: Buffer[] = [];
  const withoutColumns = (node: unknown, path: string[]): unknown => {
    const type = node?.constructor?.name ?? "";
    if (type === "Object") {
      const entries = Object.entries(node as Tree);
      return Object.fromEntries(entries.map(([key, child]) => [key, withoutColumns(child, [...path, key])]));
    }
    if (!(type in COLUMN_TYPES)) return node;
    const column = node as Uint8Array;
    columns.push({ path, type: type as ColumnType, length: column.length });
    parts.push(bytesOf(column));
    return null;
  };
  const skeleton = encode(withoutColumns(value, []));
  await inLanes(piecesOf(name, [skeleton, ...parts]), ({ id, bytes }) =>
    write("write/chunks", { chunks: [withChecksum(id, bytes.toString("base64"))] }),
  );
  const manifest: Manifest = { skeletonBytes: skeleton.length, columns };
  await write("write/chunks", { chunks: [toChunk(`${name}/manifest`, manifest)] });
}

/** Whether the build or the restore that wrote a chunk is still in use. */
async function isKept(database: Database, chunkId: string): Promise<boolean> {
  const [first, second] = chunkId.split("/");
  if (first === "registry" && (await readState(database)).registryOwner === second) return true;
  const owner = first === "registry" ? second : first;
  return (await storedBuilds(database)).some(({ id, status }) => id === owner && status === "finished");
}

/** A missing chunk is damage, unless pruning has taken its build. */
export async function readChunks(database: Database, ids: string[]): Promise<StoredChunk[]> {
  const chunks = await database.read<StoredChunk>("read/chunks", { ids });
  const missing = chunks.find(({ data }) => data === null);
  if (!missing || (await isKept(database, missing.id))) return chunks;
  throw new HorotoneError("UNKNOWN_BUILD", "The build was deleted while it was being read.");
}

/** The text of chunks, once each has been checked. */
export async function readChecked(database: Database, ids: string[]): Promise<string[]> {
  return (await readChunks(database, ids)).map(checked);
}

async function readManifest(database: Database, name: string): Promise<Manifest> {
  const [chunk] = await readChunks(database, [`${name}/manifest`]);
  return fromChunk(chunk);
}

/** The ids of the pieces that a blob should have. */
export async function pieceIds(database: Database, name: string): Promise<string[]> {
  const { skeletonBytes, columns } = await readManifest(database, name);
  const sizes = columns.map(({ type, length }) => length * COLUMN_TYPES[type].BYTES_PER_ELEMENT);
  return Array.from(pieces(name, [skeletonBytes, ...sizes]), ({ id }) => id);
}

/** Each chunk is decoded straight into its typed array, so reading takes little more memory than the result. */
export async function readBlob<Value>(database: Database, name: string): Promise<Value> {
  const { skeletonBytes, columns } = await readManifest(database, name);
  const skeleton = Buffer.alloc(skeletonBytes);
  const arrays = columns.map(({ type, length }) => new COLUMN_TYPES[type](length));
  await inLanes(piecesOf(name, [skeleton, ...arrays.map(bytesOf)]), async ({ id, bytes }) => {
    const [data] = await readChecked(database, [id]);
    if (bytes.write(data, "base64") < bytes.length) throw damaged(id, "is cut short");
  });
  const value = decoded<Tree>(`${name}/0/0`, skeleton);
  columns.forEach(({ path }, at) => {
    const owner = path.slice(0, -1).reduce((node, key) => node[key] as Tree, value);
    owner[path.at(-1)!] = arrays[at];
  });
  return value as Value;
}
