import type { BuildEvidence, BuildRecord, BuildLinks, Snapshot, StationEvidence } from "./build.js";
import type { Embedding } from "./embedding.js";
import type { Entities, Registry } from "./entities.js";
import type { JudgedRows, Links } from "./links.js";
import type { Progress } from "./progress.js";
import type { RankerModel } from "./ranker-model.js";

/** All that a server polls. */
export interface StoreState {
  activeBuildId: string | null;
  /** Rises with every editorial change. */
  editorialRevision: number;
}

export interface ListenerPlay {
  entity: number;
  plays: number;
  /** Epoch seconds, or 0 where the log has no dates. */
  lastPlayedAt: number;
}

/** Reads of finished builds. Each batch read is one round trip, and answers its keys in order. */
export interface BuildReader {
  state(): Promise<StoreState>;
  /** Finished builds, newest first. */
  listBuilds(): Promise<BuildRecord[]>;
  /** The ids of finished builds in an older format, which cannot be served until they are upgraded. */
  outdatedBuilds(): Promise<string[]>;
  /** The builds that may stand in for a damaged active one, the best first. */
  fallbackBuilds(): Promise<string[]>;
  readRegistry(): Promise<Registry>;
  readSnapshot(buildId: string): Promise<Snapshot>;
  readPoints(buildId: string): Promise<{ entities: Entities; embedding: Embedding }>;
  readEvidence(buildId: string): Promise<BuildEvidence>;
  readLinks(buildId: string): Promise<BuildLinks>;
  /** Format → station and genre → artist candidates, pruned ones included. */
  readCatalogue(buildId: string): Promise<JudgedRows>;
  /** The plays outside the window of stations and seed artists that have no candidate inside it. */
  readDormant(buildId: string): Promise<BuildEvidence["outsideWindow"]>;
  /** Null for an entity that has no station. */
  readStations(buildId: string, parents: readonly number[]): Promise<(StationEvidence | null)[]>;
  /** Null for an unknown listener. */
  readListeners(buildId: string, keys: readonly string[]): Promise<(ListenerPlay[] | null)[]>;
}

export interface FittedBuild {
  record: BuildRecord;
  links: Links;
  embedding: Embedding;
  ranker: RankerModel;
}

/** Changes to builds. Only the holder of the build lock has one. */
export interface BuildWriter {
  /** Writes nodes, links and candidates beside the active build. Nothing serves them yet. */
  writeGraph(buildId: string, evidence: BuildEvidence, progress: Progress): Promise<void>;
  /** The link set, read from the relationships themselves. */
  pullLinks(buildId: string, entityCount: number): Promise<Links>;
  /** Puts the vectors on the nodes, stores what a server loads, checks the build and marks it finished. */
  finish(build: FittedBuild & { registry: Registry }, progress: Progress): Promise<void>;
  /**
   * Replaces the links, vectors and ranker of a build in an older format. `formerSeeds` are the artists that had a
   * station. If it is cut short, the build is still outdated, and all that the next try reads is whole.
   */
  upgrade(
    build: FittedBuild & { evidence: BuildEvidence; formerSeeds: number[] },
    progress: Progress,
  ): Promise<void>;
  /** Makes a finished build the active one, atomically. */
  activate(buildId: string): Promise<void>;
  /** Deletes all finished builds but the active one, the one active before it and the newest `keep`. Returns their ids. */
  prune(keep: number): Promise<string[]>;
}
