import { createWriteStream } from "node:fs";
import { pipeline } from "node:stream/promises";
import { fileError, NotATable } from "../file-errors.js";
import { bytesOf, openBytes, readHead, type Bytes } from "../files.js";
import { withText, type OpenOptions } from "../text-file.js";
import type { Workspace } from "../workspace.js";
import { delimitedLayouts } from "./delimited.js";
import { jsonLayouts } from "./json.js";
import type { Layout } from "./layout.js";
import { parquetLayouts } from "./parquet.js";
import { OTHER_WORKBOOK, workbookLayouts } from "./workbook.js";

export type { OpenOptions };

/** How zstd, xz, bzip2, 7z and RAR begin, in hexadecimal. */
const OTHER_ARCHIVE = /^(?:28b52ffd|fd377a58|425a683\d|377abcaf|52617221)/;

async function unzipped(bytes: Bytes, workspace: Workspace): Promise<string> {
  if (!bytes.gzipped) return bytes.path;
  const path = workspace.scratchPath();
  await pipeline(openBytes(bytes), createWriteStream(path));
  return path;
}

/** The ways to see a file as a table, the likeliest first. Its content tells its format, whatever its name. */
export async function* layoutsOf(path: string, options: OpenOptions): AsyncGenerator<Layout> {
  const { workspace } = options;
  const bytes = await bytesOf(path);
  const start = await readHead(bytes, 4);
  const magic = start.toString("latin1");
  if (magic === "PAR1") return yield* parquetLayouts(await unzipped(bytes, workspace), workspace);
  if (magic === "PK\x03\x04")
    return yield* workbookLayouts(path, await unzipped(bytes, workspace), workspace);
  if (magic === "\xd0\xcf\x11\xe0") throw fileError(path, 0, OTHER_WORKBOOK);
  if (OTHER_ARCHIVE.test(start.toString("hex")) || /\.(?:tar\.gz|tgz|tar)$/i.test(path))
    throw new NotATable(path, "an archive. Unpack it, and pass what it holds.");
  yield* await withText<Iterable<Layout> | AsyncIterable<Layout>>(bytes, options, (text) =>
    text.isJson ? jsonLayouts(text, workspace) : delimitedLayouts(text, workspace),
  );
}
