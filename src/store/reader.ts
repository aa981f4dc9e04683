import type { BuildEvidence, BuildRecord, BuildLinks, Snapshot, StationEvidence } from "../core/build.js";
import type { Listeners } from "../core/counts.js";
import type { Embedding } from "../core/embedding.js";
import type { Entities, Registry } from "../core/entities.js";
import { HorotoneError } from "../core/errors.js";
import type { JudgedRows } from "../core/links.js";
import type { BuildReader, ListenerPlay, StoreState } from "../core/store.js";
import { batches, inLanes, ranges } from "./batches.js";
import { fromChunk, readBlob, readChunks, type StoredChunk } from "./chunks.js";
import type { Database, Parameters } from "./database.js";
import { DATABASE_FORMAT } from "./format.js";
import { blankListeners, listenerHash, placeShard, playsOf, type ListenerShard } from "./listener-shards.js";
import { readBuildRegistry, readRegistry } from "./registry.js";
import { preparedState, readState } from "./state.js";
import { joinStations, type EvidenceFrame } from "./station-evidence.js";
import { derivedPrefix, storedBuild, storedBuilds, unknownBuild, type StoredBuild } from "./stored-build.js";

const CANDIDATES_PER_READ = 100_000;
const SHARDS_PER_READ = 200;

/** Reads by build and never by public label, so no read can mix two builds or see anyone else's nodes. */
export class Neo4jReader implements BuildReader {
  constructor(readonly database: Database) {}

  async state(): Promise<StoreState> {
    const { activeBuildId, editorialRevision } = await preparedState(this.database);
    return { activeBuildId, editorialRevision };
  }

  listBuilds(): Promise<BuildRecord[]> {
    return this.records(null);
  }

  async outdatedBuilds(): Promise<string[]> {
    const finished = (await storedBuilds(this.database)).filter(({ status }) => status === "finished");
    return finished.filter(({ formatVersion }) => formatVersion < DATABASE_FORMAT).map(({ id }) => id);
  }

  async fallbackBuilds(): Promise<string[]> {
    const { activeBuildId, previousBuildId } = await readState(this.database);
    const builds = await this.listBuilds();
    const older = builds.slice(builds.findIndex(({ id }) => id === activeBuildId) + 1);
    const trusted = older.filter(({ gateFailures }) => gateFailures.length === 0).map(({ id }) => id);
    if (previousBuildId === null) return trusted;
    // A previous build that is newer than the active one was rolled back, so it is the last resort.
    const wasRolledBack = !older.some(({ id }) => id === previousBuildId);
    return [...new Set(wasRolledBack ? [...trusted, previousBuildId] : [previousBuildId, ...trusted])];
  }

  readRegistry(): Promise<Registry> {
    return readRegistry(this.database);
  }

  async readSnapshot(buildId: string): Promise<Snapshot> {
    const [build] = await this.records(buildId);
    if (!build) throw unknownBuild(buildId);
    if ((await this.outdatedBuilds()).includes(buildId)) {
      // The other reason that an upgrade leaves a build behind is damage, which this throws.
      await this.readEvidence(buildId);
      const problem = `Build ${buildId} is in an older format, and another process holds the lock that upgrading it needs. Try again when that has finished.`;
      throw new HorotoneError("BUILD_IN_PROGRESS", problem);
    }
    const points = await this.readPoints(buildId);
    const model = await readBlob<Pick<Snapshot, "links" | "ranker">>(
      this.database,
      `${derivedPrefix(buildId)}/model`,
    );
    return {
      build,
      ...points,
      ...model,
      registry: await readBuildRegistry(this.database, buildId, points.entities),
    };
  }

  async readPoints(buildId: string): Promise<{ entities: Entities; embedding: Embedding }> {
    const { derived } = await storedBuild(this.database, buildId);
    return {
      entities: await readBlob(this.database, `${buildId}/entities`),
      embedding: await readBlob(this.database, `${derived}/embedding`),
    };
  }

  async readEvidence(buildId: string): Promise<BuildEvidence> {
    const evidence = await this.readLinks(buildId);
    return { ...evidence, listeners: await this.allListeners(await storedBuild(this.database, buildId)) };
  }

  async readLinks(buildId: string): Promise<BuildLinks> {
    const { derived } = await storedBuild(this.database, buildId);
    const entities = await readBlob<Entities>(this.database, `${buildId}/entities`);
    const frame = await readBlob<EvidenceFrame>(this.database, `${derived}/evidence`);
    return joinStations(frame, entities, this.allStations(buildId, frame));
  }

  async readCatalogue(buildId: string): Promise<JudgedRows> {
    const { derived } = await storedBuild(this.database, buildId);
    return readBlob(this.database, `${derived}/catalogue`);
  }

  async readDormant(buildId: string): Promise<BuildEvidence["outsideWindow"]> {
    const { derived } = await storedBuild(this.database, buildId);
    return (await readBlob<EvidenceFrame>(this.database, `${derived}/evidence`)).outsideWindow;
  }

  async readStations(buildId: string, parents: readonly number[]): Promise<(StationEvidence | null)[]> {
    const chunks = await this.answers<StoredChunk | null>("read/stations", buildId, { parents });
    return chunks.map((chunk) => chunk && fromChunk<StationEvidence>(chunk));
  }

  async readListeners(buildId: string, keys: readonly string[]): Promise<(ListenerPlay[] | null)[]> {
    const shards = await this.answers<StoredChunk>("read/listeners", buildId, {
      hashes: keys.map(listenerHash),
    });
    return keys.map((key, at) => playsOf(fromChunk<ListenerShard>(shards[at]), key));
  }

  private async records(buildId: string | null): Promise<BuildRecord[]> {
    const rows = await this.database.read<{ record: string }>("read/build-records", { buildId });
    return rows.map(({ record }) => JSON.parse(record) as BuildRecord);
  }

  /** Runs a batch read, which gives one row of answers in the order of its keys, or no row for an unknown build. */
  private async answers<Answer>(name: string, buildId: string, keys: Parameters): Promise<Answer[]> {
    const [row] = await this.database.read<{ answers: Answer[] }>(name, { buildId, ...keys });
    if (!row) throw unknownBuild(buildId);
    return row.answers;
  }

  private async *allStations(
    buildId: string,
    { linkSet }: EvidenceFrame,
  ): AsyncGenerator<[number, StationEvidence]> {
    const { offsets } = linkSet.candidates;
    const parents = [...linkSet.fits.keys()].sort((a, b) => a - b);
    for (const batch of batches(
      parents,
      (parent) => offsets[parent + 1] - offsets[parent],
      CANDIDATES_PER_READ,
    )) {
      const stations = await this.readStations(buildId, batch);
      for (const [at, parent] of batch.entries()) yield [parent, stations[at]!];
    }
  }

  private async allListeners({ id, listenerShards }: StoredBuild): Promise<Listeners> {
    const { offsets } = await readBlob<Pick<Listeners, "offsets">>(this.database, `${id}/listener-rows`);
    const listeners = blankListeners(offsets);
    await inLanes(ranges({ start: 0, end: listenerShards }, SHARDS_PER_READ), async ({ start, end }) => {
      const ids = Array.from({ length: end - start }, (_, at) => `${id}/listeners/${start + at}`);
      for (const chunk of await readChunks(this.database, ids)) placeShard(fromChunk(chunk), listeners);
    });
    return listeners;
  }
}
