import { kindOf, kindRange } from "../../../core/entities.js";
import { rowOf, transpose } from "../../../core/rows.js";
import type { Evidence } from "../../../embedding/evidence.js";
import { isLogged } from "../../../links/histories.js";
import { Tally } from "../../../math/tally.js";
import type { ConfidenceMatrix } from "./als.js";

export type Played = Pick<Evidence, "entities" | "linkSet" | "histories">;

const CONFIDENCE_SCALE = 20;
/** Past this many plays, listeners and stations are sampled. */
const MAX_PLAYS = 3e6;
/** Columns are the most played entities: one for every few entries, within these bounds. */
const ENTRIES_PER_COLUMN = 8;
const MIN_COLUMNS = 30_000;
const MAX_COLUMNS = 200_000;

/** The confidence of an entry that stands for `count` tracks of a history. */
export function confidenceOf(count: number): number {
  return Math.sign(count) * (1 + CONFIDENCE_SCALE * Math.log2(1 + Math.abs(count)));
}

/** Each listener and each logged station, as a function that visits its items with a count for each. */
function historiesOf({
  histories: listeners,
  linkSet,
}: Played): ((visit: (item: number, count: number) => void) => void)[] {
  const { fits, candidates } = linkSet;
  const stations = [...fits.keys()].filter((station) => isLogged(fits.get(station)));
  const stationPlays = stations.reduce((sum, station) => sum + rowOf(candidates, station).length, 0);
  // Stations stand in for listeners, so they get only the room that listeners leave, and at least a fifth.
  const listenerStride = Math.max(
    1,
    listeners.items.length / (MAX_PLAYS - Math.min(stationPlays, MAX_PLAYS / 5)),
  );
  const stationStride = Math.max(1, stationPlays / (MAX_PLAYS - listeners.items.length / listenerStride));
  const every = (stride: number, count: number): number[] =>
    Array.from({ length: Math.ceil(count / stride) }, (_, at) => Math.floor(at * stride));
  return [
    ...every(listenerStride, listeners.offsets.length - 1).map(
      (listener) => (visit: (item: number, count: number) => void) => {
        for (const item of rowOf(listeners, listener)) visit(item, 1);
      },
    ),
    ...every(stationStride, stations.length).map((at) => (visit: (item: number, count: number) => void) => {
      const start = candidates.offsets[stations[at]];
      rowOf(candidates, stations[at]).forEach((item, entry) =>
        visit(item, Math.log2(1 + candidates.hits[start + entry])),
      );
    }),
  ];
}

/** The paper's collective matrix, listener × [genres, artists, tracks]. `columns` gives each column's entity. */
export function collectiveMatrix(observations: Played): ConfidenceMatrix & { columns: Uint32Array } {
  const { entities, linkSet } = observations;
  const entityCount = entities.keys.length;
  const firstTrack = kindRange(entities, "Track").start;
  const listedIn = transpose(linkSet.catalogue, entityCount);
  const row = new Tally();
  const addArtist = (artist: number, count: number): void => {
    row.add(artist, count);
    for (const genre of rowOf(listedIn, artist))
      if (kindOf(entities, genre) === "Genre") row.add(genre, count);
  };
  const histories = historiesOf(observations);
  const eachRow = (visit: (entity: number, count: number) => void, endRow?: () => void): void => {
    for (const history of histories) {
      row.reset(entityCount);
      history((item, count) => {
        if (item < firstTrack) return addArtist(item, count);
        row.add(item, count);
        for (const artist of rowOf(entities.performers, item)) addArtist(artist, count);
      });
      for (let at = 0; at < row.size; at++) visit(row.touched[at], row.values[row.touched[at]]);
      endRow?.();
    }
  };

  const totals = new Tally().reset(entityCount);
  let entryCount = 0;
  eachRow((entity, count) => {
    totals.add(entity, count);
    entryCount++;
  });
  const limit = Math.min(MAX_COLUMNS, Math.max(MIN_COLUMNS, entryCount / ENTRIES_PER_COLUMN));
  const columns = Uint32Array.from(totals.best(limit)).sort();
  const columnOf = new Int32Array(entityCount).fill(-1);
  columns.forEach((entity, column) => (columnOf[entity] = column));

  const offsets = [0];
  const items = new Uint32Array(entryCount);
  const confidences = new Float32Array(entryCount);
  let end = 0;
  eachRow(
    (entity, count) => {
      if (columnOf[entity] < 0) return;
      items[end] = columnOf[entity];
      confidences[end++] = confidenceOf(count);
    },
    () => offsets.push(end),
  );
  return {
    offsets: Uint32Array.from(offsets),
    items: items.subarray(0, end),
    confidences: confidences.subarray(0, end),
    columnCount: columns.length,
    columns,
  };
}
