import type { Window } from "../core/counts.js";
import type { LinkKind } from "../core/kinds.js";
import type { EvidenceSource, StationFit } from "../core/links.js";
import type { Belief, ConjugateModel } from "../links/models.js";

/** Each outcome and its meaning. Those of a missing link are in the order of the stages that can drop one. */
export const LINK_OUTCOMES = {
  LINKED: "The counts put its score past the threshold.",
  CATALOGUE: "The catalogue lists the child under the parent.",
  ADDED: "An editor added the link.",
  PROVISIONAL: "The link came with an entity that was added since the build.",
  IMPOSSIBLE: "None of the six kinds of link joins such a pair in this direction.",
  PERFORMER: "The artist performs the track, which is a fact and not one of the six links.",
  NO_DATA: "The inputs hold nothing about the pair.",
  OUTSIDE_WINDOW: "All its plays lie outside the lookback window.",
  CAPPED: "It is not among the most shared candidates of a station that was derived from listeners.",
  BELOW_THRESHOLD: "Its score did not pass the threshold.",
  PRUNED: "It passed, but one of its ends has too few links.",
  CORRECTED: "The catalogue lists it, but an editor corrected the artist's genre.",
  BLOCKED: "It would be a link, but an editor has blocked the child or the pair.",
} as const;
export type LinkOutcome = keyof typeof LINK_OUTCOMES;

/** A prior or posterior, with its mean and its central 90%. */
export interface Distribution extends Belief {
  family: ConjugateModel["family"];
  mean: number;
  interval: { low: number; high: number };
}

/** A candidate with a posterior of its own. */
export interface CountedChild {
  entity: number;
  /** Among its station's candidates. */
  position: number;
  hits: number;
  exposure: number;
  score: number;
  posterior: Belief;
  linked: boolean;
}

export interface Sibling {
  entity: number;
  rank: number;
  score: number;
  linked: boolean;
}

/** Where a candidate stands among those of its kind from the same parent. Tied scores share a rank. */
export interface Standing {
  rank: number;
  siblingCount: number;
  linkedCount: number;
  /** The siblings' scores, best first, thinned evenly if there are many. */
  scores: number[];
  /** The candidate and those just above and below it. */
  neighbours: Sibling[];
}

export interface Shortfall {
  /** The threshold minus the score. */
  gap: number;
  /** More spins, completions or listeners that would link it. For an artist, on its best track. Null if none would. */
  moreHits: number | null;
  /** For an artist: how many more tracks, each with its mean score, would link it. */
  moreTracks: number | null;
}

/** The numbers behind a candidate. For a sum over tracks, the counts are totals and there is no single posterior. */
export interface CandidateEvidence {
  source: EvidenceSource;
  hits: number;
  /** Days for a live station, and trials for a seed artist. Null for a sum over tracks. */
  exposure: number | null;
  prior: Distribution;
  priorFit: StationFit["priorFit"];
  rawRate: number | null;
  posterior: Distribution | null;
  score: number;
  /** The quantile of the posterior that is a track's score. */
  scoreQuantile: number;
  threshold: number;
  /** The percentile of the siblings' scores that is the threshold. */
  thresholdPercentile: number;
  tiesKept: boolean;
  standing: Standing;
  /** Empty where the input has no dates. */
  weekly: { weekStart: string; hits: number }[];
  /** The tracks that add up to an artist's score, best first. */
  tracks: CountedChild[];
  /** Null unless it is below the threshold. */
  shortfall: Shortfall | null;
}

export interface OutsidePlays {
  plays: number;
  lastPlayed: string;
}

export interface LinkExplanation {
  /** Undefined if the build does not have it. */
  parent: number | undefined;
  child: number | undefined;
  kind: LinkKind | undefined;
  linked: boolean;
  outcome: LinkOutcome;
  summary: string;
  blocked: boolean;
  /** Whether one of the pair is a track that the other performs. */
  performs: boolean;
  evidence: CandidateEvidence | null;
  outsideWindow: OutsidePlays | null;
  window: Window | null;
  sourceFiles: { path: string; sha256: string }[];
  buildId: string;
}
