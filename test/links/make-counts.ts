import type { Counts } from "../../src/core/counts.js";
import { findEntity, type Entities } from "../../src/core/entities.js";
import { KINDS, type Kind } from "../../src/core/kinds.js";
import { rowsFrom } from "../../src/core/rows.js";

/** `artist` may credit several, joined by " & ". */
export type CountRow = [parent: string, artist: string, title: string, hits: number, exposure: number];

export interface Logs {
  spins?: CountRow[];
  completions?: CountRow[];
  /** A list per listener. An entry with no title is a play of the artist. */
  listens?: [artist: string, title?: string][][];
  formats?: Record<string, string[]>;
}

export function indexOf(entities: Entities, kind: Kind, key: string): number {
  return findEntity(entities, { kind, key })!;
}

/** Counts as ingest would give them, with every name its own key. Each station's hits fall in the first week. */
export function makeCounts({ spins = [], completions = [], listens = [], formats = {} }: Logs): Counts {
  const credits = [
    ...[...spins, ...completions].map(([, artist, title]) => [artist, title] as const),
    ...listens.flat(),
  ];
  const creditOf = new Map(
    credits.flatMap(([artist, title]) => (title ? [[title, artist.split(" & ")]] : [])),
  );
  const names: Record<Kind, string[]> = {
    Format: Object.keys(formats),
    Station: [...spins.map(([station]) => station), ...Object.values(formats).flat()],
    Genre: [],
    Artist: [...completions.map(([seed]) => seed), ...credits.flatMap(([artist]) => artist.split(" & "))],
    Track: [...creditOf.keys()],
  };
  const byKind = KINDS.map((kind) => [...new Set(names[kind])].sort());
  const keys = byKind.flat();
  const { offsets: kindOffsets } = rowsFrom(byKind.map((list) => list.map(() => 0)));
  const index = (kind: Kind, key: string): number => indexOf({ kindOffsets, keys } as Entities, kind, key);
  const ascending = (list: number[]): number[] => [...new Set(list)].sort((a, b) => a - b);

  const rows = keys.map((): number[][] => []);
  for (const [kind, log] of [
    ["Station", spins],
    ["Artist", completions],
  ] as const) {
    for (const [parent, , title, hits, exposure] of log)
      rows[index(kind, parent)].push([index("Track", title), hits, exposure]);
  }
  const cells = rows.flatMap((row) => row.sort((a, b) => a[0] - b[0]));
  const hits = Uint32Array.from(cells, (cell) => cell[1]);
  const played = rowsFrom(
    listens.map((list) =>
      ascending(list.map(([artist, title]) => (title ? index("Track", title) : index("Artist", artist)))),
    ),
  );
  const totals = { read: 0, used: 0, duplicate: 0, outsideWindow: 0, rejected: 0 };
  return {
    entities: {
      kindOffsets,
      keys,
      names: keys,
      plays: new Float64Array(keys.length),
      performers: rowsFrom(
        keys.map((key) => creditOf.get(key)?.map((artist) => index("Artist", artist)) ?? []),
      ),
      songs: Uint32Array.from(keys.keys()),
      details: keys.map(() => null),
    },
    catalogue: rowsFrom(
      keys.map((key) => ascending(formats[key]?.map((station) => index("Station", station)) ?? [])),
    ),
    stations: {
      ...rowsFrom(rows.map((row) => row.map(([track]) => track))),
      hits,
      exposure: Float64Array.from(cells, (cell) => cell[2]),
    },
    weekly: {
      offsets: Uint32Array.from({ length: cells.length + 1 }, (_, at) => at),
      weeks: new Uint16Array(cells.length),
      hits,
    },
    listeners: {
      ...played,
      keys: listens.map((_, at) => `listener ${at}`),
      plays: played.items.map(() => 1),
      lastPlayedAt: played.items.map(() => 0),
    },
    outsideWindow: new Map(),
    sourceFiles: new Map(),
    window: { from: "2026-01-01", to: "2026-01-28" },
    registry: new Map(),
    report: { files: [], totals, rejectCauses: [], rejectsPath: null, mergeCount: 0, merges: [], notes: [] },
  };
}

/** A station that spins `Song i` by `Artist i` as often as `spins[i]` says, in 28 days. */
export function rotation(station: string, spins: number[]): CountRow[] {
  return spins.map((count, at) => [station, `Artist ${at}`, `Song ${at}`, count, 28]);
}
