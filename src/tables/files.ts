import { isAscii } from "node:buffer";
import { createHash } from "node:crypto";
import { createReadStream } from "node:fs";
import { stat } from "node:fs/promises";
import { join } from "node:path";
import { pipeline, type Readable } from "node:stream";
import { createGunzip } from "node:zlib";
import { glob, isDynamicPattern } from "tinyglobby";
import { fileError } from "./file-errors.js";

const DATA_FILE = /\.(?:csv|tsv|tab|psv|txt|dat|json|jsonl|ndjson|listens|parquet|xlsx|xls)(?:\.gz)?$/i;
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

/** The bytes round the first one that is not ASCII, since nothing before it tells one encoding from another. */
export async function readFirstAccents(bytes: Bytes, length: number): Promise<Buffer> {
  let sample: Buffer = Buffer.alloc(0);
  for await (const chunk of openBytes(bytes) as AsyncIterable<Buffer>) {
    if (!isAscii(sample)) {
      sample = Buffer.concat([sample, chunk]);
    } else if (isAscii(chunk)) {
      sample = chunk.subarray(0, length);
      continue;
    } else {
      const start = Math.max(0, chunk.findIndex((byte) => byte > 0x7f) - length / 2);
      // Whole code units keep UTF-16 and UTF-32 in step.
      sample = chunk.subarray(start - (start % 4));
    }
    if (sample.length > length) return sample.subarray(0, length);
  }
  // An accent that ends the file would otherwise pass for a UTF-8 letter cut short.
  return Buffer.concat([sample, Buffer.from("\n")]);
}

export async function sha256Of(path: string): Promise<string> {
  const hash = createHash("sha256");
  for await (const chunk of openBytes({ path, gzipped: false })) hash.update(chunk as Buffer);
  return hash.digest("hex");
}
