import type { Rows } from "./rows.js";

export type RankedKind = "Track" | "Artist";
export type ByKind<Value> = Record<RankedKind, Value>;

/** A row per entity: the entities that it votes for, strongest first. Entities past the last row have none. */
export interface VoteRows extends Rows {
  strengths: Float32Array;
}

/** The evidence of a build, arranged so that a seed's votes are a few short rows. */
export interface EvidenceTables {
  /** For each entity, its listeners plus its spins and completions. */
  audience: Float32Array;
  /** For a track or artist, what its listeners also play. */
  coListened: ByKind<VoteRows>;
  /** For a live station, an artist's station, a format or a genre, what is most typical of it. */
  rosters: ByKind<VoteRows>;
  /** For a track or artist, the stations that play it most. */
  stations: VoteRows;
  /** For an artist, the few artists most like it, by listeners and stations together. */
  related: VoteRows;
  /** For an artist, its genres. */
  genres: VoteRows;
  /** For an artist, its own best-known tracks. */
  ownTracks: VoteRows;
}

/** The routes by which evidence leads from a seed to a candidate. docs/ranking.md describes each. */
export const CHANNELS = [
  "trackListeners",
  "artistListeners",
  "trackAirplay",
  "artistAirplay",
  "roster",
  "ownTracks",
  "relatedArtists",
  "genre",
] as const;
export type Channel = (typeof CHANNELS)[number];

export interface RankerWeights extends Record<Channel, number> {
  closeness: number;
  /** A seed spreads its closeness vote in proportion to exp(−sharpness × distance). */
  sharpness: number;
  /** A score is multiplied by the audience to this power. */
  popularity: number;
  /** 1 if the co-listening votes are softened, which suits dense data; else 0. */
  softened: number;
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
  weights: ByKind<RankerWeights>;
  cmf: CmfModel | null;
  /** nDCG@10 on the validation split, or null where the data is too small for one. */
  validationNdcg: number | null;
}
