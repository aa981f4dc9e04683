import { existsSync } from "node:fs";
import { basename, dirname } from "node:path";
import { HorotoneError } from "../core/errors.js";
import { listFiles } from "../tables/files.js";
import { cellText } from "../tables/table.js";
import { sqlText, type Workspace } from "../tables/workspace.js";
import { countText } from "../text/numbers.js";
import { ROUNDED_ID } from "../text/values.js";
import type { InputFile } from "./input-files.js";
import { EXPORT_PART } from "./owners.js";

export interface InputPath {
  path: string;
  /** The name before `=`, as in `--listens hetrec=listens.tsv`. */
  label?: string;
  /** What was typed for it, label and all. */
  pattern: string;
  /** Whether it was named itself, or found in the folder of a service's export or in some other folder. */
  place: "named" | "export" | "folder";
}

/** The files of one input. A path that exists, such as `year=2024/plays.csv`, is never cut at its `=`. */
export async function listInput(patterns: string[] = []): Promise<InputPath[]> {
  const found: InputPath[][] = [];
  for (const pattern of patterns) {
    const [, label, rest] = /^([^=/\\*?[\]{}]+)=(.+)$/.exec(pattern) ?? [];
    const isLabelled =
      label && !existsSync(pattern.split(/[/\\]/, 1)[0]) && !/^[^/\\]*[*?].*[/\\]/.test(rest);
    const given = isLabelled ? rest : pattern;
    const paths = await listFiles([given]);
    const exports = new Set(paths.filter((path) => EXPORT_PART.test(basename(path))).map(dirname));
    found.push(
      paths.map((path) => ({
        path,
        pattern,
        label: isLabelled ? label : undefined,
        place: path === given ? "named" : exports.has(dirname(path)) ? "export" : "folder",
      })),
    );
  }
  return found.flat();
}

/** Cells that hold no id, or one that is about to be refused. */
const NO_ID = String.raw`(?i)|null|none|nan?|#?n/a|\\n|<na>|-+|\?|${ROUNDED_ID}`;

/**
 * Puts `label:` before the ids of labelled files. Ids of artists, tracks and stations take it only where a catalogue
 * has the same label, since a log must go on meeting the catalogue that names its ids.
 */
export function labelIds(files: InputFile[], catalogues: InputFile[]): void {
  for (const file of files) {
    const { label, matched, layout } = file;
    if (!label) continue;
    const listed = ["artist_id", "track_id", "station"].filter((column) =>
      catalogues.some((other) => other.label === label && column in other.matched),
    );
    const positions = [
      "user",
      ...listed,
      ...(listed.includes("artist_id") ? ["seed_artist_id"] : []),
    ].flatMap((column) => matched[column] ?? []);
    if (positions.length === 0) continue;
    const cells = positions.map((at) => {
      const text = cellText(layout, at);
      return `if(regexp_full_match(trim(${text}), '${NO_ID}') OR ${text} = ${sqlText(layout.headers[at])}, ${text},
        ${sqlText(`${label}:`)} || trim(${text})) AS c${at}`;
    });
    file.layout = {
      ...layout,
      types: layout.types?.map((type, at) => (positions.includes(at) ? "VARCHAR" : type)),
      scan: (...how) => `SELECT * REPLACE (${cells.join(", ")}) FROM (${layout.scan(...how)})`,
    };
  }
}

/** Below this Jaro-Winkler similarity, two names are not spellings of one. */
const ALIKE = 0.7;
const FEWEST_CLASHES = 3;

/** Stops where catalogues give most of the ids that they share to different artists or tracks. */
export async function checkCatalogueIds(catalogues: InputFile[], workspace: Workspace): Promise<void> {
  for (const [id, name] of [
    ["artist_id", "artist"],
    ["track_id", "title"],
  ]) {
    const files = catalogues.filter(({ matched }) => id in matched && name in matched);
    if (files.length < 2) continue;
    const rows = files.map(
      ({ layout, matched }, at) => `SELECT ${at} AS file, ${cellText(layout, matched[id] ?? 0)} AS id,
        ${cellText(layout, matched[name] ?? 0)} AS name FROM (${layout.scan([layout.path], true)})`,
    );
    const [clash] = await workspace.rows<{ first: number; last: number; ids: number; example: string }>(`
      SELECT first, last, CAST(count(*) FILTER (differ) AS DOUBLE) AS ids, min(example) FILTER (differ) AS example
      FROM (
        SELECT min(file) AS first, max(file) AS last, concat(id, ' is ', min(name), ' and ', max(name)) AS example,
          jaro_winkler_similarity(lower(min(name)), lower(max(name))) < ${ALIKE} AS differ
        FROM (${rows.join(" UNION ALL ")}) WHERE NOT regexp_full_match(id, '${NO_ID}') GROUP BY id HAVING first < last)
      GROUP BY first, last HAVING ids >= ${FEWEST_CLASHES} AND ids > count(*) / 2 ORDER BY first, last LIMIT 1`);
    if (!clash) continue;
    const [first, last] = [files[clash.first], files[clash.last]];
    throw new HorotoneError(
      "BAD_INPUT_FILE",
      `${first.path} and ${last.path} give ${countText(clash.ids)} values of ${id} different names: ${clash.example}. ` +
        `To keep them apart, put one name before a catalogue and before each log that uses its ids, as in --${last.input} other=${last.path}.`,
    );
  }
}
