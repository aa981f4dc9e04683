import { createWriteStream } from "node:fs";
import { pipeline } from "node:stream/promises";
import { analyse } from "chardet";
import iconv from "iconv-lite";
import { fileError } from "../file-errors.js";
import { openBytes, readFirstAccents, readHead, type Bytes } from "../files.js";
import type { Workspace } from "../workspace.js";
import { delimitedLayouts } from "./delimited.js";
import { jsonLayouts } from "./json.js";
import type { Layout } from "./layout.js";
import { parquetLayouts } from "./parquet.js";
import { workbookLayouts } from "./workbook.js";

/** How much is looked at to find the header, and to tell the encoding. */
const HEAD_BYTES = 1 << 18;
const SAMPLE_BYTES = 1 << 12;
/** These are told apart by the language of running text, which a list of names does not have. */
const LATIN_CODE_PAGE = /^(?:ISO-8859-[129]|windows-125[02478])$/;
const WESTERN = "windows-1252";

export interface OpenOptions {
  workspace: Workspace;
  encoding?: string;
  note?: (text: string) => void;
}

function encodingOf(sample: Buffer): string {
  const match = analyse(sample).find(
    ({ name, confidence }) => name === "UTF-8" || (confidence >= 50 && !LATIN_CODE_PAGE.test(name)),
  );
  return match?.name ?? WESTERN;
}

async function* withLineFeeds(chunks: AsyncIterable<string>): AsyncGenerator<string> {
  let afterReturn = false;
  for await (const chunk of chunks) {
    yield (afterReturn ? chunk.replace(/^\n/, "") : chunk).replace(/\r\n?/g, "\n");
    afterReturn = chunk.endsWith("\r");
  }
}

/** DuckDB reads UTF-8 alone, and drops the letter after a lone CR in a file of CRLFs. Such text is read from a copy. */
async function asUtf8(bytes: Bytes, encoding: string, head: string, workspace: Workspace): Promise<Bytes> {
  if (/^(?:utf-?8|ascii)$/i.test(encoding) && !/\r[^\n]/.test(head)) return bytes;
  const path = workspace.scratchPath();
  await pipeline(openBytes(bytes), iconv.decodeStream(encoding), withLineFeeds, createWriteStream(path));
  return { path, gzipped: false };
}

async function unzipped(bytes: Bytes, workspace: Workspace): Promise<string> {
  if (!bytes.gzipped) return bytes.path;
  const path = workspace.scratchPath();
  await pipeline(openBytes(bytes), createWriteStream(path));
  return path;
}

/** The ways to see a file as a table, the likeliest first. Its content tells its format, whatever its name. */
export async function* layoutsOf(
  path: string,
  { workspace, encoding, note }: OpenOptions,
): AsyncGenerator<Layout> {
  const bytes = { path, gzipped: /\.gz$/i.test(path) };
  const head = await readHead(bytes, HEAD_BYTES);
  const magic = head.toString("latin1", 0, 4);
  if (magic === "PAR1") return yield* parquetLayouts(await unzipped(bytes, workspace), workspace);
  if (magic === "PK\x03\x04") return yield* workbookLayouts(await unzipped(bytes, workspace), workspace);
  if (magic === "\xd0\xcf\x11\xe0") {
    throw fileError(path, 0, "an .xls or encrypted workbook. Save it as .xlsx or CSV.");
  }
  const charset = encoding ?? encodingOf(await readFirstAccents(bytes, SAMPLE_BYTES));
  if (!encoding && !/^(?:UTF|ASCII)/.test(charset)) {
    note?.(`${path} was read as ${charset}. If its letters come out wrong, pass --encoding.`);
  }
  if (!iconv.encodingExists(charset)) {
    const advice = "Save it as UTF-8, or correct --encoding.";
    throw fileError(path, 0, `the encoding ${String(charset)} is not supported. ${advice}`);
  }
  const text = iconv.decode(head, charset);
  const source = await asUtf8(bytes, charset, text, workspace);
  if (/^\s*(?:\{\s*"|\[\s*[{\]])/.test(text)) yield* jsonLayouts(source, text, workspace);
  else yield* delimitedLayouts(source, text);
}
