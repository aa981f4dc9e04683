import type { BuildEvidence } from "../../core/build.js";
import { vectorOf, type Embedding } from "../../core/embedding.js";
import { HorotoneError } from "../../core/errors.js";
import { LINK_KIND_NAMES } from "../../core/kinds.js";
import type { Links } from "../../core/links.js";
import type { Progress } from "../../core/progress.js";
import type { BuildWriter } from "../../core/store.js";
import { stackRows } from "../../links/stack-rows.js";
import { isInsideBall } from "../../math/ball.js";
import { batches, inLanes, ranges } from "../batches.js";
import { toChunk, writeBlob, type Chunk } from "../chunks.js";
import type { Lease } from "../lease.js";
import { shardCount, shardsOf } from "../listener-shards.js";
import { writeRegistry } from "../registry.js";
import { frameOf, stationOf } from "../station-evidence.js";
import { storedBuild, type StoredBuild } from "../stored-build.js";
import { activateBuild } from "./activation.js";
import { pruneBuilds } from "./deletion.js";
import { GraphWriter } from "./graph.js";
import { countLinked } from "../link-rows.js";

const COORDINATES_PER_BATCH = 150_000;
const CHUNK_TEXT_PER_BATCH = 2_000_000;
const PULLS = 100;

function invalid(buildId: string, problem: string): HorotoneError {
  return new HorotoneError(
    "BUILD_INVALID",
    `Build ${buildId} failed its check and is discarded: ${problem}.`,
  );
}

function* evidenceChunks(buildId: string, evidence: BuildEvidence): Generator<Chunk> {
  for (const parent of evidence.linkSet.fits.keys()) {
    yield toChunk(`${buildId}/stations/${parent}`, stationOf(evidence, parent));
  }
  for (const [index, shard] of shardsOf(evidence.listeners))
    yield toChunk(`${buildId}/listeners/${index}`, shard);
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
    await writeBlob(write, `${buildId}/evidence`, frameOf(evidence));
    await writeBlob(write, `${buildId}/catalogue`, evidence.linkSet.catalogue);
    await writeBlob(write, `${buildId}/listener-rows`, { offsets: listeners.offsets });
    let done = 0;
    const grouped = batches(
      evidenceChunks(buildId, evidence),
      ({ data }) => data.length,
      CHUNK_TEXT_PER_BATCH,
    );
    await inLanes(grouped, async (chunks) => {
      await write("write/chunks", { chunks });
      progress(
        "Writing evidence",
        (done += chunks.length),
        evidence.linkSet.fits.size + build.listenerShards,
      );
    });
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
    { record, links, embedding, ranker, registry }: Parameters<BuildWriter["finish"]>[0],
    progress: Progress,
  ): Promise<void> {
    const { write } = this.lease;
    const { id, createdAt, origin, settings } = record;
    const build = await this.draft(id);
    const written = this.linkCounts.get(id);
    if (links.items.length !== written)
      throw invalid(id, `it holds ${links.items.length} links, not ${written}`);
    await this.writeVectors(build, embedding, progress);
    await writeBlob(write, `${id}/embedding`, embedding);
    await writeBlob(write, `${id}/model`, { links, ranker });
    await writeRegistry(write, id, registry);
    const properties = {
      createdAt,
      origin,
      settings: JSON.stringify(settings),
      record: JSON.stringify(record),
    };
    await write("write/finish-build", { buildId: id, properties });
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
