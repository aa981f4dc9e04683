import type { Rows } from "./rows.js";

export type RankedKind = "Track" | "Artist";
export type ByKind<Value> = Record<RankedKind, Value>;

/** A row per entity: the entities that it votes for, strongest first. Entities past the last row have none. */
export interface VoteRows extends Rows {
  strengths: Float32Array;
}

/** The posteriors of a build, arranged so that a seed's votes are a few short rows. */
export interface EvidenceTables {
  /** For each entity, its listeners plus its spins and completions. */
  audience: Float32Array;
  /** For each entity, its rate of play at the end of the window, over its mean rate. It is 1 without dates. */
  freshness: Float32Array;
  /** For a live station, an artist's station, a format or a genre, what is most typical of it. */
  votes: ByKind<VoteRows>;
  /** For each artist, the trials behind its own station: its listeners, or the starts of a track there. */
  trials: Float32Array;
  /** For a track or artist, the live stations that play it most, with its spins there as the strengths. */
  stations: VoteRows;
  /** For an artist, its own best-known tracks. */
  ownTracks: VoteRows;
}

/** The item side of the paper's control. A listener's side is solved from the seeds at query time. */
export interface CmfModel {
  rank: number;
  /** The entities that have factors, ascending. */
  columns: Uint32Array;
  /** Column `c` is `factors[c * rank]` onwards, times `scales[c]`. */
  factors: Int8Array;
  scales: Float32Array;
}

/** What a build learns for the ranker. Plain objects, numbers and typed arrays only, since it is stored as CBOR. */
export interface RankerModel {
  /** What the `default` model is: the hybrid, or the paper's nearest-to-the-history. */
  recipe: "hybrid" | "paper";
  tables: EvidenceTables;
  /** The factor on distances that the vectors were trained with. */
  sharpness: number;
  cmf: CmfModel | null;
}
