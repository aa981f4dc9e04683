import { createWriteStream } from "node:fs";
import { pipeline } from "node:stream/promises";
import { TextFile } from "../text-file.js";
import { sqlText, type Workspace } from "../workspace.js";
import { checkJson, MAX_OBJECT_BYTES, type ByteRange } from "./json-check.js";
import { sqlPaths, type Layout } from "./layout.js";
import { findRecordLines } from "./record-lines.js";

/** How many of a wrapper's lists are tried. Each costs a reading of the file. */
const MAX_LISTS = 20;
/** A longer list is copied out of its wrapper, so that DuckDB can read it a record at a time. */
const LONG_LIST_BYTES = 2_000_000;

type Structure = string | Structure[] | { [key: string]: Structure };

/** A value that is not an object. Its `name` is its keys joined by dots. */
export interface Leaf {
  name: string;
  /** SQL for its JSON pointer. */
  pointer: string;
  list?: "empty" | "records" | "values";
}

function* leavesOf(structure: Structure, path: string[]): Generator<[string[], Leaf["list"]]> {
  if (typeof structure === "string") yield [path, undefined];
  else if (!Array.isArray(structure))
    for (const [key, inner] of Object.entries(structure)) yield* leavesOf(inner, [...path, key]);
  else
    yield [path, typeof structure[0] === "object" ? "records" : structure[0] === "NULL" ? "empty" : "values"];
}

/** The leaves of the column `json` of a query. Every record is looked at, since a key may be left out where it is empty. */
export async function findLeaves(
  records: string,
  workspace: Workspace,
): Promise<{ leaves: Leaf[]; count: number }> {
  const leaves = new Map<string, Leaf>();
  const parents = new Set<string>();
  let count = 0;
  await workspace.eachRow<[string, bigint]>(
    `SELECT json_structure(json) AS shape, count(*) FROM (${records}) WHERE json IS NOT NULL GROUP BY shape ORDER BY shape`,
    ([shape, rows]) => {
      count += Number(rows);
      for (const [path, list] of leavesOf(JSON.parse(shape) as Structure, [])) {
        const name = path.join(".");
        const pointer = sqlText(
          path.map((key) => `/${key.replaceAll("~", "~0").replaceAll("/", "~1")}`).join(""),
        );
        const known = leaves.get(name)?.list;
        leaves.set(name, { name, pointer, list: known === "records" ? known : (list ?? known) });
        path.forEach((_, length) => parents.add(path.slice(0, length).join(".")));
      }
    },
  );
  return {
    leaves: [...leaves.values()].filter(({ name, list }) => list === "records" || !parents.has(name)),
    count,
  };
}

async function* recordLayouts({ bytes, head }: TextFile, workspace: Workspace): AsyncGenerator<Layout> {
  const objects = (paths: string[]): string => `
    SELECT file_index, json FROM read_json_objects(${sqlPaths(paths)}, format = 'auto', hive_partitioning = false,
      compression = '${bytes.gzipped ? "gzip" : "uncompressed"}', maximum_object_size = ${2 * MAX_OBJECT_BYTES})`;
  const sources = [objects];
  for (const records of sources) {
    const { leaves, count } = await findLeaves(records([bytes.path]), workspace);
    const isTop = records === objects;
    const lists = isTop ? leaves.filter(({ list }) => list === "records").slice(0, MAX_LISTS) : [];
    for (const { pointer } of lists) {
      sources.push(
        (files) =>
          `SELECT file_index, unnest(CAST(json -> ${pointer} AS JSON[])) AS json FROM (${objects(files)})`,
      );
    }
    const columns = leaves.filter(({ name }) => name);
    const cells = columns.map(({ list }, at) =>
      list ? `nullif(cells[${at + 1}], '[]')` : `cells[${at + 1}]`,
    );
    const isLines = isTop && /^\{.*\}$/s.test(head.trimStart().split("\n", 1)[0].trimEnd());
    const isBare = columns.length === 0 || leaves.some(({ list }) => list === "empty");
    yield {
      headers: columns.map(({ name }) => name),
      path: bytes.path,
      headerLine: 0,
      isEmptyPage: isTop && count <= 1 && lists.length === 0 && isBare,
      scan: (files) => `
        SELECT file_index, ${cells.map((cell, at) => `${cell} AS c${at}`).join(", ")}, 0 AS flaw
        FROM (
          SELECT file_index, json_extract_string(json, [${columns.map(({ pointer }) => pointer).join(", ")}]) AS cells
          FROM (${records(files)}))`,
      recordLines: isLines
        ? () => findRecordLines(bytes, { delimiter: ",", quoted: false, headerLine: 0 })
        : undefined,
    };
  }
}

/** Offers a wrapper with a long list as two files: the wrapper with a 0 in the list's place, and the list. */
async function* unwrappedLayouts(
  file: TextFile,
  { start, end }: ByteRange,
  workspace: Workspace,
): AsyncGenerator<Layout> {
  const copy = async (
    cut: (block: Buffer, from: number, to: number) => (Buffer | string)[],
  ): Promise<TextFile> => {
    const path = workspace.scratchPath();
    await pipeline(async function* () {
      for await (const { block, offset } of file.blocks())
        yield* cut(block, Math.max(0, start - offset), Math.max(0, end - offset));
    }, createWriteStream(path));
    return TextFile.open(file.name, { path, gzipped: false });
  };
  const wrapper = await copy((block, from, to) => [
    block.subarray(0, from),
    to > 0 && to <= block.length ? "0" : "",
    block.subarray(to),
  ]);
  const others = recordLayouts(wrapper, workspace);
  yield { ...((await others.next()).value as Layout), isEmptyPage: false };
  yield* recordLayouts(await copy((block, from, to) => [block.subarray(from, to)]), workspace);
  yield* others;
}

/** Offers the file's objects as rows, then each list of objects inside them. A list in a cell stays JSON. */
export async function jsonLayouts(file: TextFile, workspace: Workspace): Promise<AsyncIterable<Layout>> {
  const list = await checkJson(file);
  return list && list.end - list.start > LONG_LIST_BYTES
    ? unwrappedLayouts(file, list, workspace)
    : recordLayouts(file, workspace);
}
