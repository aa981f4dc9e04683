import type { BuildEvidence } from "../../core/build.js";
import { vectorOf, type Embedding } from "../../core/embedding.js";
import { HorotoneError } from "../../core/errors.js";
import { LINK_KIND_NAMES } from "../../core/kinds.js";
import type { Links } from "../../core/links.js";
import type { Progress } from "../../core/progress.js";
import type { BuildWriter, FittedBuild } from "../../core/store.js";
import { stackRows } from "../../links/stack-rows.js";
import { isInsideBall } from "../../math/ball.js";
import { batches, inLanes, ranges } from "../batches.js";
import { toChunk, writeBlob, type Chunk } from "../chunks.js";
import { DATABASE_FORMAT } from "../format.js";
import type { Lease } from "../lease.js";
import { shardCount, shardsOf } from "../listener-shards.js";
import { writeRegistry } from "../registry.js";
import { frameOf, stationOf } from "../station-evidence.js";
import { derivedPrefix, storedBuild, type StoredBuild } from "../stored-build.js";
import { addChecksums } from "../verify.js";
import { activateBuild } from "./activation.js";
import { deleteChunks, deleteLinks, pruneBuilds } from "./deletion.js";
import { GraphWriter } from "./graph.js";
import { countLinked } from "../link-rows.js";

const COORDINATES_PER_BATCH = 150_000;
const CHUNK_TEXT_PER_BATCH = 2_000_000;
const PULLS = 100;
const LASTING_PARTS = ["entities", "listener-rows", "listeners"];
const DERIVED_PARTS = ["stations", "evidence", "catalogue", "embedding", "model"];

function invalid(buildId: string, problem: string): HorotoneError {
  return new HorotoneError(
    "BUILD_INVALID",
    `Build ${buildId} failed its check and is discarded: ${problem}.`,
  );
}

function* stationChunks(buildId: string, evidence: BuildEvidence): Generator<Chunk> {
  for (const parent of evidence.linkSet.fits.keys())
    yield toChunk(`${derivedPrefix(buildId)}/stations/${parent}`, stationOf(evidence, parent));
}

function* listenerChunks(buildId: string, { listeners }: BuildEvidence): Generator<Chunk> {
  for (const [index, shard] of shardsOf(listeners)) yield toChunk(`${buildId}/listeners/${index}`, shard);
}

export class Neo4jWriter implements BuildWriter {
  /** How many links each build in progress should hold. */
  private readonly linkCounts = new Map<string, number>();

  constructor(private readonly lease: Lease) {}

  async writeGraph(buildId: string, evidence: BuildEvidence, progress: Progress): Promise<void> {
    const { write } = this.lease;
    const { entities, listeners, report, window } = evidence;
    await write("write/begin-build", {
      buildId,
      formatVersion: DATABASE_FORMAT,
      entityCount: entities.keys.length,
      kindOffsets: Array.from(entities.kindOffsets),
      listenerShards: shardCount(listeners),
      provenance: {
        windowFrom: window?.from ?? null,
        windowTo: window?.to ?? null,
        sourceFiles: report.files.map(({ path }) => path),
        sourceHashes: report.files.map(({ sha256 }) => sha256),
      },
    });
    this.linkCounts.set(buildId, countLinked(evidence.linkSet));
    const build = await this.draft(buildId);
    await new GraphWriter(write, build, evidence, progress).writeAll();

    await writeBlob(write, `${buildId}/entities`, entities);
    await writeBlob(write, `${buildId}/listener-rows`, { offsets: listeners.offsets });
    await this.writeChunks(listenerChunks(buildId, evidence), (done) =>
      progress("Writing listeners", done, build.listenerShards),
    );
    await this.writeEvidence(buildId, evidence, progress);
  }

  async pullLinks(buildId: string, entityCount: number): Promise<Links> {
    const { firstId, firstTrack } = await this.draft(buildId);
    const types = LINK_KIND_NAMES;
    const found: { parent: number; items: Uint32Array; scores: Float64Array }[] = [];
    await inLanes(ranges({ start: 0, end: firstTrack }, Math.ceil(firstTrack / PULLS)), async (range) => {
      type Row = { parent: number; children: number[]; scores: number[] };
      const rows = await this.lease.database.read<Row>("read/links", { firstId, types, ...range });
      for (const { parent, children, scores } of rows)
        found.push({ parent, items: Uint32Array.from(children), scores: Float64Array.from(scores) });
    });
    return stackRows(found, entityCount, { items: Uint32Array, scores: Float64Array });
  }

  async finish(
    { registry, ...fitted }: Parameters<BuildWriter["finish"]>[0],
    progress: Progress,
  ): Promise<void> {
    const { record, links } = fitted;
    const written = this.linkCounts.get(record.id);
    if (links.items.length !== written)
      throw invalid(record.id, `it holds ${links.items.length} links, not ${written}`);
    await writeRegistry(this.lease.write, record.id, registry);
    await this.writeModels(await this.draft(record.id), fitted, progress);
  }

  async upgrade(
    { evidence, formerSeeds, ...fitted }: Parameters<BuildWriter["upgrade"]>[0],
    progress: Progress,
  ): Promise<void> {
    const { write, database } = this.lease;
    const build = await storedBuild(database, fitted.record.id);
    await write("write/raise-format", { formatVersion: DATABASE_FORMAT });
    // Only what comes from listeners is judged differently.
    if (evidence.listeners.items.length > 0) {
      progress("Deleting old links", 0, 1);
      await deleteLinks(this.lease, build, LINK_KIND_NAMES);
      await new GraphWriter(write, build, evidence, progress).rewriteLinks(formerSeeds);
    }
    for (const part of LASTING_PARTS) await addChecksums(this.lease, `${build.id}/${part}/`);
    await addChecksums(this.lease, "registry/");
    await this.writeEvidence(build.id, evidence, progress);
    await this.writeModels(build, fitted, progress);
    for (const part of DERIVED_PARTS) await deleteChunks(this.lease, `${build.derived}/${part}/`);
  }

  activate(buildId: string): Promise<void> {
    return activateBuild(this.lease, buildId);
  }

  prune(keep: number): Promise<string[]> {
    return pruneBuilds(this.lease, keep);
  }

  private draft(buildId: string): Promise<StoredBuild> {
    return storedBuild(this.lease.database, buildId, "writing");
  }

  private async writeChunks(chunks: Iterable<Chunk>, report: (done: number) => void): Promise<void> {
    let done = 0;
    await inLanes(
      batches(chunks, ({ data }) => data.length, CHUNK_TEXT_PER_BATCH),
      async (batch) => {
        await this.lease.write("write/chunks", { chunks: batch });
        report((done += batch.length));
      },
    );
  }

  private async writeEvidence(buildId: string, evidence: BuildEvidence, progress: Progress): Promise<void> {
    const { catalogue, fits } = evidence.linkSet;
    await writeBlob(this.lease.write, `${derivedPrefix(buildId)}/evidence`, frameOf(evidence));
    await writeBlob(this.lease.write, `${derivedPrefix(buildId)}/catalogue`, catalogue);
    await this.writeChunks(stationChunks(buildId, evidence), (done) =>
      progress("Writing evidence", done, fits.size),
    );
  }

  /** Its last write makes the build finished, in today's format. */
  private async writeModels(
    build: StoredBuild,
    { record, links, embedding, ranker }: FittedBuild,
    progress: Progress,
  ): Promise<void> {
    const { write } = this.lease;
    const { id, createdAt, origin, settings } = record;
    const derived = derivedPrefix(id);
    await this.writeVectors(build, embedding, progress);
    await writeBlob(write, `${derived}/embedding`, embedding);
    await writeBlob(write, `${derived}/model`, { links, ranker });
    const properties = {
      createdAt,
      origin,
      derived,
      settings: JSON.stringify(settings),
      record: JSON.stringify(record),
    };
    await write("write/finish-build", { buildId: id, properties, formatVersion: DATABASE_FORMAT });
  }

  private async writeVectors(build: StoredBuild, embedding: Embedding, progress: Progress): Promise<void> {
    const { id, firstId, entityCount } = build;
    const { rank, vectors } = embedding;
    for (let entity = 0; entity < entityCount; entity++) {
      if (!isInsideBall(vectorOf(embedding, entity)))
        throw invalid(id, `point ${entity} is not inside the ball`);
    }
    let placed = 0;
    const size = Math.floor(COORDINATES_PER_BATCH / rank);
    await inLanes(ranges({ start: 0, end: entityCount }, size), async ({ start, end }) => {
      const values = Array.from(vectors.subarray(start * rank, end * rank));
      const [batch] = await this.lease.write<{ placed: number }>("write/vectors", {
        firstId,
        start,
        rank,
        values,
      });
      progress("Writing vectors", (placed += batch.placed), entityCount);
    });
    if (placed !== entityCount) throw invalid(id, `${placed} of its ${entityCount} nodes got a vector`);
  }
}
