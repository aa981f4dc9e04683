import { createHash } from "node:crypto";
import { createReadStream } from "node:fs";
import { stat } from "node:fs/promises";
import { join } from "node:path";
import { pipeline, type Readable } from "node:stream";
import { createGunzip } from "node:zlib";
import { glob, isDynamicPattern } from "tinyglobby";
import { fileError } from "./file-errors.js";

const DATA_FILE = /\.(?:csv|tsv|tab|psv|txt|dat|json|jsonl|ndjson|listens|parquet|xlsx|xls|zip)(?:\.gz)?$/i;
/** Notes that come with a data set, the lock file of an open workbook, and the rest of a ListenBrainz export. */
const BYSTANDER =
  /(?:^|\/)(?:(?:read_?me|licen[cs]e|~\$)[^/]*|user\.json|(?:feedback|pinned_recording)\.jsonl)$/i;

/** The files that paths, folders and globs stand for, in a fixed order. */
export async function listFiles(patterns: string[]): Promise<string[]> {
  const files: string[][] = [];
  for (const pattern of patterns) {
    const entry = await stat(pattern).catch(() => undefined);
    if (entry && !entry.isDirectory()) {
      files.push([pattern]);
      continue;
    }
    if (!entry && !isDynamicPattern(pattern)) throw fileError(pattern, 0, "no such file or folder.");
    const found = entry
      ? (await glob("**", { cwd: pattern })).map((name) => join(pattern, name))
      : await glob(pattern, { absolute: true });
    const data = found.filter((path) => DATA_FILE.test(path) && !BYSTANDER.test(path));
    if (data.length === 0) throw fileError(pattern, 0, "holds no CSV, TSV, JSON, Parquet or xlsx file.");
    files.push(data.sort());
  }
  return files.flat();
}

export interface Bytes {
  path: string;
  gzipped: boolean;
}

export function openBytes({ path, gzipped }: Bytes): Readable {
  const stream = createReadStream(path, { highWaterMark: 1 << 18 });
  // An error destroys the last stream too, so it reaches whoever reads that.
  return gzipped ? pipeline(stream, createGunzip({ chunkSize: 1 << 18 }), () => {}) : stream;
}

export async function readHead(bytes: Bytes, length: number): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let read = 0;
  for await (const chunk of openBytes(bytes) as AsyncIterable<Buffer>) {
    chunks.push(chunk);
    read += chunk.length;
    if (read >= length) break;
  }
  return Buffer.concat(chunks).subarray(0, length);
}

/** A file is gzipped if its name or its first bytes say so. */
export async function bytesOf(path: string): Promise<Bytes> {
  const start = await readHead({ path, gzipped: false }, 2);
  return { path, gzipped: /\.gz$/i.test(path) || start.toString("hex") === "1f8b" };
}

export async function sha256Of(path: string): Promise<string> {
  const hash = createHash("sha256");
  for await (const chunk of openBytes({ path, gzipped: false })) hash.update(chunk as Buffer);
  return hash.digest("hex");
}
