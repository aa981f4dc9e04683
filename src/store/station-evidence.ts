import type { BuildEvidence, BuildLinks, StationEvidence } from "../core/build.js";
import { kindOf, type Entities } from "../core/entities.js";
import { refText, type RefText } from "../core/kinds.js";
import type { LinkSet } from "../core/links.js";

/** Evidence is stored station by station, so that explaining one link reads one chunk. */

type NumberArray = Uint8Array | Uint16Array | Uint32Array | Float64Array;
type RowSet = { offsets: Uint32Array };
type Columns<Of extends RowSet> = Omit<Of, "offsets">;

function mapColumns<Of extends RowSet>(
  table: Of,
  change: (column: NumberArray, name: keyof Columns<Of>) => NumberArray,
): Columns<Of> {
  const columns = Object.entries(table).filter(([name]) => name !== "offsets");
  return Object.fromEntries(
    columns.map(([name, column]) => [name, change(column, name as keyof Columns<Of>)]),
  ) as Columns<Of>;
}

function rowsBetween<Of extends RowSet>(table: Of, start: number, end: number): Columns<Of> {
  return mapColumns(table, (column) => column.subarray(table.offsets[start], table.offsets[end]));
}

export function refOf(entities: Entities, entity: number): RefText {
  return refText({ kind: kindOf(entities, entity), key: entities.keys[entity] });
}

export function stationOf(evidence: BuildEvidence, parent: number): StationEvidence {
  const { fits, candidates, weekly, artistSums } = evidence.linkSet;
  const [start, end] = [candidates.offsets[parent], candidates.offsets[parent + 1]];
  return {
    fit: fits.get(parent)!,
    candidates: rowsBetween(candidates, parent, parent + 1),
    weekly: {
      offsets: weekly.offsets.slice(start, end + 1).map((offset) => offset - weekly.offsets[start]),
      ...rowsBetween(weekly, start, end),
    },
    artistSums: rowsBetween(artistSums, parent, parent + 1),
    outsideWindow: evidence.outsideWindow.get(refOf(evidence.entities, parent)) ?? null,
    sourceFiles: evidence.sourceFiles.get(parent) ?? [],
  };
}

/** What is left of a build's evidence without its entities, its listeners and the rows of its stations. */
export interface EvidenceFrame extends Omit<BuildEvidence, "entities" | "listeners"> {
  weeklyEntries: number;
}

export function frameOf(whole: BuildEvidence): EvidenceFrame {
  const { entities, listeners: _listeners, ...evidence } = whole;
  const { candidates, weekly, artistSums, fits } = evidence.linkSet;
  const outsideWindow = new Map(evidence.outsideWindow);
  for (const parent of fits.keys()) outsideWindow.delete(refOf(entities, parent));
  return {
    ...evidence,
    outsideWindow,
    weeklyEntries: weekly.weeks.length,
    linkSet: {
      ...evidence.linkSet,
      candidates: { ...rowsBetween(candidates, 0, 0), offsets: candidates.offsets },
      artistSums: { ...rowsBetween(artistSums, 0, 0), offsets: artistSums.offsets },
      weekly: { ...rowsBetween(weekly, 0, 0), offsets: new Uint32Array(0) },
    },
  };
}

function withRoom<Of extends RowSet>(table: Of, offsets: Uint32Array, length: number): Of {
  const grown = mapColumns(
    table,
    (column) => new (column.constructor as new (length: number) => NumberArray)(length),
  );
  return { ...grown, offsets } as Of;
}

function place<Of extends RowSet>(table: Of, rows: Columns<Of>, at: number): void {
  mapColumns(table, (column, name) => {
    column.set(rows[name] as NumberArray, at);
    return column;
  });
}

/** The reverse of `frameOf` and `stationOf`. The stations must come in ascending order. */
export async function joinStations(
  { weeklyEntries, ...frame }: EvidenceFrame,
  entities: Entities,
  stations: AsyncIterable<[number, StationEvidence]>,
): Promise<BuildLinks> {
  const empty = frame.linkSet;
  const candidateCount = empty.candidates.offsets.at(-1)!;
  const linkSet: LinkSet = {
    ...empty,
    candidates: withRoom(empty.candidates, empty.candidates.offsets, candidateCount),
    artistSums: withRoom(empty.artistSums, empty.artistSums.offsets, empty.artistSums.offsets.at(-1)!),
    weekly: withRoom(empty.weekly, new Uint32Array(candidateCount + 1), weeklyEntries),
  };
  const { candidates, artistSums, weekly } = linkSet;
  for await (const [parent, station] of stations) {
    const first = candidates.offsets[parent];
    const firstWeek = weekly.offsets[first];
    place(candidates, station.candidates, first);
    place(artistSums, station.artistSums, artistSums.offsets[parent]);
    place(weekly, station.weekly, firstWeek);
    weekly.offsets.set(
      station.weekly.offsets.map((offset) => offset + firstWeek),
      first,
    );
    if (station.outsideWindow) frame.outsideWindow.set(refOf(entities, parent), station.outsideWindow);
  }
  return { ...frame, entities, linkSet };
}
