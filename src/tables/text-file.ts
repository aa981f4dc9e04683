import { isAscii, isUtf8 } from "node:buffer";
import { createWriteStream } from "node:fs";
import { pipeline } from "node:stream/promises";
import iconv from "iconv-lite";
import type { HorotoneError } from "../core/errors.js";
import { detectEncoding } from "./encoding.js";
import { fileError } from "./file-errors.js";
import { openBytes, readHead, type Bytes } from "./files.js";
import type { Workspace } from "./workspace.js";

/** The longest line of a delimited file, and the longest string in JSON. */
export const MAX_LINE_BYTES = 2_000_000;
/** How much is looked at to tell the format and find the header. */
const HEAD_BYTES = 1 << 18;
const BYTE_ORDER_MARK = Buffer.from("\ufeff");
const [LINE_FEED, RETURN] = Buffer.from("\n\r");
const JSON_START = /^\s*(?:\{\s*["}]|\[\s*[[{\]]|null\s*$)/;
/** JSON may be one long line, and can be cut after any of these. */
const JSON_BREAKS = [...Buffer.from('\n",]}')];

export interface OpenOptions {
  workspace: Workspace;
  encoding?: string;
  note?: (text: string) => void;
}

/** The first letter outside ASCII is not in UTF-8. */
class OtherEncoding extends Error {}

/** The position after the chunk's last line end. A final CR is left, as its LF may follow. */
function afterLastLine(chunk: Buffer): number {
  return chunk.lastIndexOf(LINE_FEED) + 1 || chunk.subarray(0, -1).lastIndexOf(RETURN) + 1;
}

/** A text file that is read a block at a time, so that memory does not grow with its size. */
export class TextFile {
  readonly isJson: boolean;

  private constructor(
    /** The path that the user knows it by. `bytes` may be a converted copy. */
    readonly name: string,
    readonly bytes: Bytes,
    readonly head: string,
    private readonly mustBeUtf8: boolean,
  ) {
    // A file that is named as JSON and has it below some other text is broken JSON, and not a table.
    const below = /\.(?:nd)?jsonl?(?:\.gz)?$/i.test(name) ? head.replace(/^[^[{]*\n/, "") : head;
    this.isJson = JSON_START.test(below);
  }

  static async open(name: string, bytes: Bytes, mustBeUtf8 = true): Promise<TextFile> {
    const head = (await readHead(bytes, HEAD_BYTES)).toString();
    return new TextFile(name, bytes, head.replace(/^\ufeff/, ""), mustBeUtf8);
  }

  /** Blocks of whole lines, in any encoding. */
  async *rawBlocks(): AsyncGenerator<Buffer> {
    let [offset, rest]: [number, Buffer] = [0, Buffer.alloc(0)];
    for await (const chunk of openBytes(this.bytes) as AsyncIterable<Buffer>) {
      const bytes = Buffer.concat([rest, chunk]);
      const breaks = this.isJson ? JSON_BREAKS : [LINE_FEED, RETURN];
      if (
        bytes.length > MAX_LINE_BYTES &&
        !breaks.some((at) => bytes.subarray(0, MAX_LINE_BYTES).includes(at))
      ) {
        const what = this.isJson ? "a value" : "this line";
        throw await this.errorAt(offset, `${what} is longer than the limit of ${MAX_LINE_BYTES / 1e6} MB.`);
      }
      const end = this.isJson
        ? Math.max(...breaks.map((at) => bytes.lastIndexOf(at))) + 1
        : afterLastLine(bytes);
      if (end > 0) yield bytes.subarray(0, end);
      offset += end;
      rest = bytes.subarray(end);
    }
    if (rest.length > 0) yield rest;
  }

  /** Blocks of whole lines of UTF-8, each with its place in the file. */
  async *blocks(): AsyncGenerator<{ block: Buffer; offset: number }> {
    let [offset, isUnicode] = [0, this.mustBeUtf8];
    for await (const block of this.rawBlocks()) {
      if (!isUtf8(block)) {
        const valid = Buffer.from(block.toString());
        const at = block.findIndex((byte, position) => byte !== valid[position]);
        const line = block.lastIndexOf(LINE_FEED, at) + 1;
        if (!isUnicode && isAscii(block.subarray(0, line))) throw new OtherEncoding();
        const advice = "Save the whole file in one encoding, or name it with --encoding.";
        throw await this.errorAt(offset + line, `this line is not UTF-8. ${advice}`);
      }
      isUnicode ||= !isAscii(block);
      const mark = offset === 0 && BYTE_ORDER_MARK.equals(block.subarray(0, 3)) ? 3 : 0;
      yield { block: block.subarray(mark), offset: offset + mark };
      offset += block.length;
    }
  }

  /** An error that names the line of a byte. Lines are counted only now, since good files have no need of it. */
  async errorAt(offset: number, problem: string): Promise<HorotoneError> {
    let [line, previous, left] = [1, 0, offset];
    for await (const chunk of openBytes(this.bytes) as AsyncIterable<Buffer>) {
      for (let at = 0, end = Math.min(left, chunk.length); at < end; previous = chunk[at++]) {
        if (chunk[at] === RETURN || (chunk[at] === LINE_FEED && previous !== RETURN)) line++;
      }
      if ((left -= chunk.length) <= 0) break;
    }
    return fileError(this.name, line, problem);
  }
}

/** The first four bytes, in hexadecimal, of text that has a byte-order mark or a first letter of several bytes. */
const UNICODE_STARTS: [RegExp, string][] = [
  [/^efbbbf/, "utf-8"],
  [/^(?:fffe|..00)0000/, "utf-32le"],
  [/^0000(?:feff|00)/, "utf-32be"],
  [/^(?:fffe|..00..00)/, "utf-16le"],
  [/^(?:feff|00..00)/, "utf-16be"],
];

/** Hands `read` the file as UTF-8, which is all that DuckDB reads. Text in another encoding is read from a copy. */
export async function withText<Result>(
  bytes: Bytes,
  { workspace, encoding: named, note }: OpenOptions,
  read: (text: TextFile) => Promise<Result>,
): Promise<Result> {
  const { path } = bytes;
  const start = (await readHead(bytes, 4)).toString("hex");
  // One --encoding serves all of a build's files, so a byte-order mark outranks it.
  let encoding = UNICODE_STARTS.find(([pattern]) => pattern.test(start))?.[1] ?? named;
  const original = await TextFile.open(path, bytes, encoding !== undefined);
  if (!encoding || /^(?:utf-?8|ascii)$/i.test(encoding)) {
    try {
      return await read(original);
    } catch (error) {
      if (!(error instanceof OtherEncoding)) throw error;
    }
    encoding = await detectEncoding(original.rawBlocks());
    note?.(`${path} was read as ${encoding}. If its letters come out wrong, pass --encoding.`);
  }
  if (!iconv.encodingExists(encoding)) {
    const advice = "Save it as UTF-8, or correct --encoding.";
    throw fileError(path, 0, `the encoding ${String(encoding)} is not supported. ${advice}`);
  }
  const copy = { path: workspace.scratchPath(), gzipped: false };
  const source = /^utf/i.test(encoding) ? openBytes(bytes) : original.rawBlocks();
  await pipeline(source, iconv.decodeStream(encoding), createWriteStream(copy.path));
  return read(await TextFile.open(path, copy));
}
