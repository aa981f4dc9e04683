import { decode, encode } from "cbor-x";
import { HorotoneError } from "../core/errors.js";
import { inLanes, ranges } from "./batches.js";
import type { Database, Run } from "./database.js";

/**
 * Bulk data is kept on nodes of its own, as base64. The driver moves text with native copies but byte arrays one
 * byte at a time, which is several times slower.
 */
export interface Chunk {
  id: string;
  data: string;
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

export function toChunk(id: string, value: unknown): Chunk {
  return { id, data: encode(value).toString("base64") };
}

export function fromChunk<Value>(data: string): Value {
  return decode(Buffer.from(data, "base64")) as Value;
}

function bytesOf({ buffer, byteOffset, byteLength }: ArrayBufferView): Buffer {
  return Buffer.from(buffer, byteOffset, byteLength);
}

function* pieces(name: string, parts: Buffer[]): Generator<{ id: string; bytes: Buffer }> {
  for (const [part, bytes] of parts.entries()) {
    for (const { start, end } of ranges({ start: 0, end: bytes.length }, CHUNK_BYTES)) {
      yield { id: `${name}/${part}/${start}`, bytes: bytes.subarray(start, end) };
    }
  }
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
  await inLanes(pieces(name, [skeleton, ...parts]), ({ id, bytes }) =>
    write("write/chunks", { chunks: [{ id, data: bytes.toString("base64") }] }),
  );
  const manifest: Manifest = { skeletonBytes: skeleton.length, columns };
  await write("write/chunks", { chunks: [toChunk(`${name}/manifest`, manifest)] });
}

export async function readChunks(database: Database, ids: string[]): Promise<string[]> {
  const rows = await database.read<Pick<Chunk, "data">>("read/chunks", { ids });
  if (rows.length < ids.length)
    throw new HorotoneError("UNKNOWN_BUILD", "The build was deleted while it was being read.");
  return rows.map(({ data }) => data);
}

/** Each chunk is decoded straight into its typed array, so reading takes little more memory than the result. */
export async function readBlob<Value>(database: Database, name: string): Promise<Value> {
  const [manifest] = await readChunks(database, [`${name}/manifest`]);
  const { skeletonBytes, columns } = fromChunk<Manifest>(manifest);
  const skeleton = Buffer.alloc(skeletonBytes);
  const arrays = columns.map(({ type, length }) => new COLUMN_TYPES[type](length));
  await inLanes(pieces(name, [skeleton, ...arrays.map(bytesOf)]), async ({ id, bytes }) => {
    const [data] = await readChunks(database, [id]);
    bytes.write(data, "base64");
  });
  const value = decode(skeleton) as Tree;
  columns.forEach(({ path }, at) => {
    const owner = path.slice(0, -1).reduce((node, key) => node[key] as Tree, value);
    owner[path.at(-1)!] = arrays[at];
  });
  return value as Value;
}
