import type { Bytes } from "../files.js";
import { sqlText, type Workspace } from "../workspace.js";
import { sqlPaths, type Layout } from "./layout.js";
import { findRecordLines } from "./record-lines.js";

/** The largest single JSON value, such as an object that wraps the whole list. */
const MAX_OBJECT_BYTES = 100_000_000;

type Structure = string | Structure[] | { [key: string]: Structure };

function leavesOf(structure: Structure, path: string[] = []): { path: string[]; holdsRecords: boolean }[] {
  if (typeof structure === "string") return [{ path, holdsRecords: false }];
  if (Array.isArray(structure)) return [{ path, holdsRecords: typeof structure[0] === "object" }];
  return Object.entries(structure).flatMap(([key, inner]) => leavesOf(inner, [...path, key]));
}

function pointer(path: string[]): string {
  return sqlText(path.map((key) => `/${key.replaceAll("~", "~0").replaceAll("/", "~1")}`).join(""));
}

/** Offers the file's objects as rows, then each list of objects inside them. Nested keys are joined by dots. */
export async function* jsonLayouts(bytes: Bytes, head: string, workspace: Workspace): AsyncGenerator<Layout> {
  const objects = (paths: string[]): string => `
    SELECT file_index, json FROM read_json_objects(${sqlPaths(paths)}, format = 'auto', hive_partitioning = false,
      compression = '${bytes.gzipped ? "gzip" : "uncompressed"}', maximum_object_size = ${MAX_OBJECT_BYTES})`;
  const sources = [objects];
  for (const records of sources) {
    // Every record is looked at, since a key may be left out wherever its value is empty.
    const shapes = await workspace.rows<{ shape: string }>(
      `SELECT DISTINCT json_structure(json) AS shape FROM (${records([bytes.path])}) ORDER BY shape`,
    );
    const found = shapes.flatMap(({ shape }) => leavesOf(JSON.parse(shape) as Structure));
    const paths = new Map(found.map(({ path }) => [path.join("."), path]));
    for (const path of paths.values()) {
      path.forEach((_, length) => paths.delete(path.slice(0, length).join(".")));
    }
    paths.delete("");
    const lists = new Set(found.filter((leaf) => leaf.holdsRecords).map((leaf) => pointer(leaf.path)));
    for (const list of records === objects ? lists : []) {
      sources.push(
        (files) =>
          `SELECT file_index, unnest(CAST(json -> ${list} AS JSON[])) AS json FROM (${objects(files)})`,
      );
    }
    const isLines = records === objects && /^\s*\{.*\}\s*$/.test(head.trimStart().split("\n", 1)[0]);
    yield {
      headers: [...paths.keys()],
      path: bytes.path,
      headerLine: 0,
      scan: (files) => `
        SELECT file_index, ${[...paths.keys()].map((_, at) => `cells[${at + 1}] AS c${at}`).join(", ")}, 0 AS flaw
        FROM (
          SELECT file_index, json_extract_string(json, [${[...paths.values()].map(pointer).join(", ")}]) AS cells
          FROM (${records(files)}))`,
      recordLines: isLines
        ? () => findRecordLines(bytes, { delimiter: ",", quoted: false, headerLine: 0 })
        : undefined,
    };
  }
}
