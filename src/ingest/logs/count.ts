import type { DuckDBVector } from "@duckdb/node-api";
import { reject, type InputFile } from "../input-files.js";
import type { Workspace } from "../../tables/workspace.js";
import { resolvedSql } from "./mentions.js";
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

/** Stands in for the parent of a rejected row, whose entity is then its cause. */
const REJECTED = 2 ** 31 - 1;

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
 * once, in order. Of equal rows with a time of day, one is a play. With a date alone, rows in one file are separate
 * plays, and the file that has the most gives the number. Without a date, all of them add up.
 * Returns the plays of each of the log's items.
 */
export async function countLog(
  log: Log,
  sink: PlaySink,
  {
    workspace,
    files,
    span,
    itemCount,
  }: { workspace: Workspace; files: InputFile[]; span: Span; itemCount: number },
): Promise<Float64Array> {
  const itemPlays = new Float64Array(itemCount);
  const copies = findCopies(log);
  const isCopy = files.map(({ id }) => copies.has(id));
  const isTimed = files.map(({ id }) => log.surveys.some(({ file, timed }) => file === id && timed));
  const play: Play = { parent: -1, entity: 0, played: 0, player: 0, hits: 0, exposure: 0, file: 0, item: 0 };
  let kept = 0;
  let seenInFile = 0;

  const sql = `
    SELECT CAST(if(verdict = 0, parent_entity, ${REJECTED}) AS UINTEGER), if(verdict = 0, item_entity, verdict),
      played, player, hits, exposure, file, item_id * 2 + guest
    FROM (${resolvedSql(log, log.sql, "entities")}) ORDER BY ALL`;
  await workspace.eachChunk(sql, (chunk) => {
    const [parents, entities, times, players, hitCounts, exposures, fileIds, items] = Array.from(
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
      const repeats =
        entity === play.entity &&
        played === play.played &&
        parent === play.parent &&
        player === play.player &&
        hits === play.hits &&
        exposure === play.exposure;
      if (!repeats) kept = 0;
      seenInFile = repeats && file === play.file && !isTimed[file] ? seenInFile + 1 : 1;
      play.parent = parent;
      play.entity = entity;
      play.played = played;
      play.player = player;
      play.hits = hits;
      play.exposure = exposure;
      play.file = file;
      play.item = item >>> 1;

      const { report } = files[file];
      if (played === 0 ? isCopy[file] : seenInFile <= kept) {
        report.duplicate += tally;
        continue;
      }
      kept++;
      if (played === 0 || (played >= span.startsAt && played < span.endsAt)) {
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
