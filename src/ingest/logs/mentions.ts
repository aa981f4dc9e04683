import { cached } from "../../core/cached.js";
import { CAUSE } from "../causes.js";
import { cellValue, Mention, readCard } from "../identity/mention.js";
import type { Spelling } from "../identity/drafts.js";
import type { StationMention } from "../identity/stations.js";
import type { InputFile } from "../input-files.js";
import { CELL_BREAK, type Workspace } from "../../tables/workspace.js";
import type { Log } from "./survey.js";

type SurveyRow = [text: string, newest: number, undated: boolean, file: number, card: string, rows: number];

/** What the rows of a log's `parents` and `items` tables name, by their `id`. */
export interface LogMentions {
  log: Log;
  parents: (StationMention | Mention | string)[];
  items: Mention[];
}

interface MentionOptions {
  workspace: Workspace;
  files: InputFile[];
  startsAt: number;
  /** The catalogue's tracks by id. A bare id in a log needs no mention of its own. */
  listed: ReadonlyMap<string, Mention>;
}

/** Follows the track id in the text of an item that has nothing else. */
const NO_NAMES = CELL_BREAK.repeat(3);

/** Brings the distinct names of the logs into JavaScript. Logs that write a track the same way share its mention. */
export async function readMentions(
  logs: Log[],
  { workspace, files, startsAt, listed }: MentionOptions,
): Promise<{ byLog: LogMentions[]; mentions: Mention[]; stations: StationMention[] }> {
  const tracks = new Map<string, Mention>();
  const seeds: Mention[] = [];
  const stations: StationMention[] = [];
  const byLog: LogMentions[] = [];
  const select = (table: string): string => `SELECT text, newest, undated, file, card, rows FROM ${table}`;

  for (const log of logs) {
    const { parents, items }: Omit<LogMentions, "log"> = { parents: [], items: [] };
    await workspace.eachRow<SurveyRow>(select(log.parents), ([text, newest, undated, file, , rows]) => {
      const inBuild = undated || newest >= Math.max(startsAt, 1);
      if (log.input === "listens") {
        parents.push(cellValue(text));
      } else if (log.input === "spins") {
        const [id, name, format] = text.split(CELL_BREAK).map(cellValue);
        const station = { id, name, format, lastSeen: newest, rows, inBuild };
        parents.push(station);
        if (id) stations.push(station);
      } else {
        const seed = Object.assign(new Mention(text.split(CELL_BREAK), "seed", files[file].source), {
          inBuild,
        });
        parents.push(seed);
        seeds.push(seed);
      }
    });
    await workspace.eachRow<SurveyRow>(select(log.items), ([text, newest, undated, file, card]) => {
      const mention =
        (text.endsWith(NO_NAMES) && listed.get(text.slice(0, -NO_NAMES.length))) ||
        cached(tracks, text, () => new Mention(text.split(CELL_BREAK), "log", files[file].source));
      mention.listened ||= log.input === "listens";
      const usable = mention.namesTrack || log.input === "listens";
      mention.inBuild ||= usable && (undated || newest >= Math.max(startsAt, 1));
      const details = card ? readCard(card.split(CELL_BREAK)) : null;
      if (details) mention.details = { ...details, ...mention.details };
      items.push(mention);
    });
    byLog.push({ log, parents, items });
  }
  return { byLog, mentions: [...tracks.values(), ...seeds], stations };
}

/** The entities that an item's plays go to: its track, or each of its artists where listens have no title. */
export function spellingsOf(mention: Mention): Spelling[] {
  return mention.track ? [mention.track] : (mention.artists ?? []);
}

async function upload(
  workspace: Workspace,
  table: string,
  fill: (add: (...row: number[]) => void) => void,
): Promise<void> {
  const { connection } = workspace;
  await connection.run("CREATE TABLE upload (id UINTEGER, entity UINTEGER, guest UINTEGER, cause UINTEGER)");
  await workspace.fill("upload", (appender) =>
    fill((...row) => {
      for (const value of row) appender.appendUInteger(value);
      appender.endRow();
    }),
  );
  await connection.run(`
    CREATE OR REPLACE TABLE ${table} AS SELECT text, upload.* FROM ${table} JOIN upload USING (id);
    DROP TABLE upload`);
}

/**
 * Adds `entity`, `guest` and `cause` to the log's two tables. An item has a further row, marked `guest`, for each
 * further artist of an untitled joint credit. Returns the listeners' keys, whose positions stand in for entities.
 */
export async function uploadEntities(
  { log, parents, items }: LogMentions,
  workspace: Workspace,
): Promise<string[]> {
  const listeners = [...new Set(parents.filter((parent) => typeof parent === "string"))].sort();
  const listenerIndexes = new Map(listeners.map((key, index) => [key, index]));
  await upload(workspace, log.parents, (add) =>
    parents.forEach((parent, id) => {
      if (typeof parent === "string")
        return add(id, listenerIndexes.get(parent) ?? 0, 0, parent ? 0 : CAUSE.noUser);
      const spelling = parent instanceof Mention ? parent.artists?.[0] : parent.station;
      const missing = log.input === "spins" ? CAUSE.noStation : CAUSE.noSeed;
      add(id, spelling?.draft.survivor.index ?? 0, 0, spelling ? 0 : missing);
    }),
  );
  await upload(workspace, log.items, (add) =>
    items.forEach((mention, id) => {
      const cause = mention.cause || (mention.track || log.input === "listens" ? 0 : CAUSE.noTitle);
      if (cause) return add(id, 0, 0, cause);
      spellingsOf(mention).forEach(({ draft }, at) => add(id, draft.survivor.index, Math.min(at, 1), 0));
    }),
  );
  return listeners;
}

/**
 * SQL that adds to rows the entities that they name, as `parent_entity` and `item_entity`, and their final `verdict`.
 * Where only the verdict is wanted, the join is with the rejected names alone.
 */
export function resolvedSql(log: Log, rows: string, wanted: "entities" | "verdict"): string {
  const join = (table: string): string =>
    wanted === "entities" ? `JOIN ${table}` : `LEFT JOIN (FROM ${table} WHERE cause > 0)`;
  return `
    SELECT log.*, parents.entity AS parent_entity, items.entity AS item_entity, items.id AS item_id, items.guest,
      CASE WHEN log.cause > 0 THEN log.cause WHEN items.cause > 0 THEN items.cause ELSE parents.cause END AS verdict
    FROM (${rows}) AS log
      ${join(log.parents)} AS parents ON parents.text = log.parent
      ${join(log.items)} AS items ON items.text = log.item`;
}
