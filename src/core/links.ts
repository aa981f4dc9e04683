import type { StationCounts, WeeklyCounts } from "./counts.js";
import type { Rows } from "./rows.js";

/** Where a station's counts come from. With `artist-listens`, the logs had no titles and its children are artists. */
export type EvidenceSource = "spins" | "completions" | "listens" | "artist-listens";

/** What became of a candidate link. */
export const Outcome = { belowThreshold: 0, linked: 1, pruned: 2 } as const;

/** One station's prior and thresholds. The prior is Gamma(alpha, rate beta) for spins, else Beta(alpha, beta). */
export interface StationFit {
  source: EvidenceSource;
  priorAlpha: number;
  priorBeta: number;
  priorFit: "maximum-likelihood" | "bounded" | "pooled";
  trackThreshold: number;
  artistThreshold: number;
  /** Whether a score equal to the threshold links, because none was above it. */
  trackTiesKept: boolean;
  artistTiesKept: boolean;
}

/** A row per entity, holding its candidate children in ascending order, with a score and an `Outcome` for each. */
export interface JudgedRows extends Rows {
  scores: Float64Array;
  outcomes: Uint8Array;
}

/** Every candidate link of a build, kept or not. */
export interface LinkSet {
  /** Keyed by the station or seed artist. */
  fits: Map<number, StationFit>;
  /** Candidates with a posterior of their own. */
  candidates: StationCounts & JudgedRows;
  /** Aligned with `candidates.items`. */
  weekly: WeeklyCounts;
  /** Station → artist and artist → artist candidates, scored by the sum over that artist's tracks. */
  artistSums: JudgedRows;
  /** Format → station and genre → artist. Each score is 1. */
  catalogue: JudgedRows;
}

/** The links of all six kinds that were kept: a row per parent entity, best first, ties in index order. */
export interface Links extends Rows {
  scores: Float64Array;
}
