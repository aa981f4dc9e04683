import type { DuckDBVector } from "@duckdb/node-api";
import { DAY_SECONDS } from "../../core/time.js";
import type { Draft } from "../identity/drafts.js";
import { reject, type InputFile } from "../input-files.js";
import type { Workspace } from "../../tables/workspace.js";
import type { ListenerSources } from "./listener-sources.js";
import { resolvedSql } from "./mentions.js";
import { Repeats } from "./repeats.js";
import type { Log } from "./survey.js";

/** One row of a log. The object is reused, so a sink copies what it keeps. */
export interface Play {
  parent: number;
  entity: number;
  /** Epoch seconds, or 0 without a date. */
  played: number;
  player: number;
  hits: number;
  exposure: number;
  file: number;
  /** Which spelling of the entity the row has. */
  item: number;
}

/** Receives each play once, ordered by parent, entity and time. */
export interface PlaySink {
  add(play: Play): void;
  addOutside?(play: Play): void;
}

/** The window in epoch seconds, the end excluded. */
export interface Span {
  startsAt: number;
  endsAt: number;
}

interface CountOptions {
  workspace: Workspace;
  files: InputFile[];
  span: Span;
  itemCount: number;
  drafts: Draft[];
  sources?: ListenerSources;
}

/** Stands in for the parent of a rejected row, whose entity is then its cause. */
const REJECTED = 2 ** 31 - 1;

/** Spotify's `ts` is when a stream ended. */
function isEndTime({ played_at: header = "", ms_played }: Record<string, string>): boolean {
  return /end|stop/i.test(header) || (header === "ts" && ms_played !== undefined);
}

/** Files without dates cannot overlap in part, but one may be a copy of another. */
function findCopies({ surveys }: Log): Set<number> {
  const originals = new Map(
    surveys.toReversed().map(({ fingerprint, rows, file }) => [`${rows} ${fingerprint}`, file]),
  );
  const copies = surveys.filter(
    ({ fingerprint, rows, file }) => fingerprint !== "0" && originals.get(`${rows} ${fingerprint}`) !== file,
  );
  return new Set(copies.map(({ file }) => file));
}

/**
 * The second pass. DuckDB sorts the rows, on disk if need be, which brings equal rows together; they are then read
 * once, in order. `Repeats` tells which dated rows are one play. Without a date, all of them add up.
 * Returns the plays of each of the log's items.
 */
export async function countLog(
  log: Log,
  sink: PlaySink,
  { workspace, files, span, itemCount, drafts, sources }: CountOptions,
): Promise<Float64Array> {
  const itemPlays = new Float64Array(itemCount);
  const copies = findCopies(log);
  const isCopy = files.map(({ id }) => copies.has(id));
  const steps = new Map(log.surveys.map(({ file, step }) => [file, step]));
  const repeats = new Repeats(
    files.map(({ id, report }) => ({ step: steps.get(id) ?? DAY_SECONDS, atEnd: isEndTime(report.columns) })),
  );
  // Rows that hold counts, or the plays of many people, repeat each other only at the very same time.
  const isSingle = files.map(
    ({ input, matched }) => input !== "artistStations" && !("plays" in matched || "spins" in matched),
  );
  const play: Play = { parent: -1, entity: 0, played: 0, player: 0, hits: 0, exposure: 0, file: 0, item: 0 };
  let duration = 0;

  const hasHeard = log.files.some(({ heard }) => heard);
  const sql = `
    SELECT CAST(if(verdict = 0, parent_entity, ${REJECTED}) AS UINTEGER), if(verdict = 0, item_entity, verdict),
      played, player, hits, exposure, file, item_id * 2 + guest${hasHeard ? ", heard" : ""}
    FROM (${resolvedSql(log, log.sql, "entities")}) ORDER BY ALL`;
  await workspace.eachChunk(sql, (chunk) => {
    const [parents, entities, times, players, hitCounts, exposures, fileIds, items, heard] = Array.from(
      { length: chunk.columnCount },
      (_, column) => chunk.getColumnVector(column) as DuckDBVector<number>,
    );
    for (let row = 0, rows = chunk.rowCount; row < rows; row++) {
      const parent = parents.getItem(row) ?? 0;
      const entity = entities.getItem(row) ?? 0;
      const played = times.getItem(row) ?? 0;
      const player = players.getItem(row) ?? 0;
      const hits = hitCounts.getItem(row) ?? 0;
      const exposure = exposures.getItem(row) ?? 0;
      const file = fileIds.getItem(row) ?? 0;
      const item = items.getItem(row) ?? 0;
      // A guest's row repeats one that is tallied under the lead artist.
      const tally = 1 - (item & 1);
      if (parent === REJECTED) {
        if (tally) reject(files[file], entity);
        continue;
      }
      if (entity !== play.entity || play.parent < 0) {
        // An artist's rows may be different tracks, however close together they are.
        duration = drafts[entity].kind === "Track" ? (drafts[entity].details?.durationSeconds ?? 0) : 1;
      }
      const goesOn =
        entity === play.entity &&
        (played === play.played || isSingle[file]) &&
        parent === play.parent &&
        player === play.player &&
        hits === play.hits &&
        exposure === play.exposure;
      if (!goesOn) repeats.nextTrack();
      play.parent = parent;
      play.entity = entity;
      play.played = played;
      play.player = player;
      play.hits = hits;
      play.exposure = exposure;
      play.file = file;
      play.item = item >>> 1;

      const { report } = files[file];
      const isInside = played === 0 || (played >= span.startsAt && played < span.endsAt);
      if (isInside) sources?.see(parent, file);
      const seconds = hasHeard ? (heard.getItem(row) ?? 0) : 0;
      if (played === 0 ? isCopy[file] : repeats.isRepeat(file, played, seconds, duration)) {
        report.duplicate += tally;
        continue;
      }
      if (isInside) {
        report.used += tally;
        itemPlays[play.item] += tally * (log.input === "artistStations" ? exposure : hits);
        sink.add(play);
      } else {
        report.outsideWindow += tally;
        sink.addOutside?.(play);
      }
    }
  });
  return itemPlays;
}
