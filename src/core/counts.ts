import type { Entities, Registry } from "./entities.js";
import type { IngestReport } from "./ingest-report.js";
import type { EntityRef, RefText } from "./kinds.js";
import type { Rows } from "./rows.js";

export const INPUT_KINDS = ["spins", "artistStations", "listens", "stations", "artists", "tracks"] as const;
export type InputKind = (typeof INPUT_KINDS)[number];
/** Files, folders or globs for each input. Each may have a label before it, as in `ana=export`. */
export type InputPaths = Partial<Record<InputKind, string[]>>;

/** First and last day of the lookback window in UTC, as `YYYY-MM-DD`. */
export interface Window {
  from: string;
  to: string;
}

/**
 * A row per entity, holding the children counted on its station in ascending order. For a live station, `hits`
 * are spins in `exposure` days. For a seed artist they are successes in `exposure` trials.
 */
export interface StationCounts extends Rows {
  hits: Uint32Array;
  exposure: Float64Array;
}

/** A row per entry of a `StationCounts`: the weeks, counted from the window's first day, that had hits. */
export interface WeeklyCounts {
  offsets: Uint32Array;
  weeks: Uint16Array;
  hits: Uint32Array;
}

/** The tracks that one station or seed artist played only outside the window. They may not be in the build. */
export interface OutsideWindow {
  trackKeys: string[];
  trackNames: string[];
  plays: number[];
  lastPlayed: string[];
}

/** A row per listener, holding tracks (artists, where the log has no title) in ascending order. */
export interface Listeners extends Rows {
  keys: string[];
  plays: Uint32Array;
  /** Epoch seconds of the newest play, or 0 where the log has no dates. */
  lastPlayedAt: Uint32Array;
}

/** Editors' changes to identity and catalogue facts, which ingest applies before it counts. */
export type Correction =
  /** With `intoName`, the survivor is kept under that name even if the logs have only the duplicate. */
  | { type: "merge"; entity: EntityRef; into: EntityRef; intoName?: string }
  /**
   * Rows that use `name` count for `entity`. `isUnique` says that the active build has the entity and no namesake.
   * A track's title is looked for among those of its lead artist.
   */
  | { type: "rename"; entity: EntityRef; name: string; isUnique: boolean; leadKey?: string }
  /** The spelling `alias` of `entity` is an entity of its own. */
  | { type: "split"; entity: EntityRef; alias: string }
  | { type: "genre"; artistKey: string; genreKey: string; genreName: string }
  | { type: "performers"; trackKey: string; artistKeys: string[] };

/** What ingest makes of the logs. */
export interface Counts {
  entities: Entities;
  /** A row per entity, ascending: a format's stations and a genre's artists. */
  catalogue: Rows;
  /** From `--spins` and `--artist-stations`. Stations derived from listeners are added when links are estimated. */
  stations: StationCounts;
  /** Aligned with `stations.items`. Rows are empty where the input has no dates. */
  weekly: WeeklyCounts;
  outsideWindow: Map<RefText, OutsideWindow>;
  /** For each station and seed artist, its files as positions in `report.files`. */
  sourceFiles: Map<number, number[]>;
  listeners: Listeners;
  /** Null where no input has dates. */
  window: Window | null;
  /** The whole registry, with this build's additions. */
  registry: Registry;
  report: IngestReport;
}
