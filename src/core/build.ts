import type { Counts, OutsideWindow, Window } from "./counts.js";
import type { Embedding } from "./embedding.js";
import type { Entities, Registry } from "./entities.js";
import type { IngestReport } from "./ingest-report.js";
import type { Kind, LinkKind } from "./kinds.js";
import type { Links, LinkSet, StationFit } from "./links.js";
import type { RankerModel } from "./ranker-model.js";
import type { BuildSettings } from "./settings/build.js";

export interface BuildQuality {
  /** Mean average precision with which the vectors reconstruct a sample of the links. */
  reconstructionMap: number;
  /** nDCG@10 of the ranker on its validation split, or null where the data is too small for one. */
  validationNdcg: number | null;
  /** What that figure was measured on. Two figures compare only where this is the same. */
  validationMethod: string | null;
  /** Median distance from the origin, for each kind that the build has. */
  medianDepth: Partial<Record<Kind, number>>;
}

/** What a build records about itself. */
export interface BuildRecord {
  /** Sorts by time of creation. */
  id: string;
  createdAt: string;
  /** `train` copies the links of the build that it is based on. */
  origin: "build" | "train";
  /** Built from the bundled sample, whose plays are simulated. */
  sample: boolean;
  /** The moment as of which editors' corrections are in it. */
  correctedAt: string;
  /** The build that was active when this one began. */
  basedOn: string | null;
  settings: BuildSettings;
  window: Window | null;
  report: IngestReport;
  entityCounts: Record<Kind, number>;
  linkCounts: Record<LinkKind, number>;
  stageSeconds: Record<string, number>;
  quality: BuildQuality;
  /** Why the quality gate held this build back. Empty if it passed. */
  gateFailures: string[];
}

export function totalLinks({ linkCounts }: Pick<BuildRecord, "linkCounts">): number {
  return Object.values(linkCounts).reduce((sum, count) => sum + count, 0);
}

/** The part of a build that comes from the logs, before any training. */
export interface BuildEvidence extends Pick<
  Counts,
  "entities" | "listeners" | "outsideWindow" | "sourceFiles" | "window" | "report"
> {
  linkSet: LinkSet;
}

/** The same without the listeners, who take longer to read than all the rest. */
export type BuildLinks = Omit<BuildEvidence, "listeners">;

/** What a server holds in memory of one build. */
export interface Snapshot {
  build: BuildRecord;
  entities: Entities;
  links: Links;
  /** A point for every entity. */
  embedding: Embedding;
  ranker: RankerModel;
  registry: Registry;
}

/** Every candidate of one station or seed artist: its rows of the `LinkSet`, with offsets starting at 0. */
export interface StationEvidence {
  fit: StationFit;
  candidates: Omit<LinkSet["candidates"], "offsets">;
  weekly: LinkSet["weekly"];
  artistSums: Omit<LinkSet["artistSums"], "offsets">;
  outsideWindow: OutsideWindow | null;
  /** Positions in the build's `report.files`. */
  sourceFiles: number[];
}
