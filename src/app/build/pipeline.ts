import type { BuildEvidence, BuildRecord } from "../../core/build.js";
import type { Counts, InputPaths } from "../../core/counts.js";
import type { Registry } from "../../core/entities.js";
import { HorotoneError } from "../../core/errors.js";
import type { Progress } from "../../core/progress.js";
import type { BuildSettings } from "../../core/settings/build.js";
import type { BuildWriter } from "../../core/store.js";
import { ingest } from "../../ingest/ingest.js";
import { estimateLinks } from "../../links/estimate-links.js";
import { pruningNote } from "../../links/require-links.js";
import { refuseLongNames } from "../../store/name-limit.js";
import type { Store } from "../../store/open-store.js";
import { activeRecord } from "./builds.js";
import { readCorrections } from "./corrections.js";
import { gateFailures } from "./gate.js";
import { fitModels } from "./models.js";
import { countEntities, countLinks, newBuildId, Stopwatch } from "./record.js";
import { readWarmStart } from "./warm-start.js";

interface BuildOptions {
  /** Activates the build even if the quality gate would hold it back. */
  force: boolean;
  progress: Progress;
}

export interface BuildRequest extends BuildOptions {
  inputs: InputPaths;
  /** The inputs are the bundled sample. */
  sample: boolean;
  settings: BuildSettings;
  /** Where ingest spills to disk and lists rejected rows. */
  workDirectory: string;
  /** Called when the files are read, long before the build ends. */
  onIngested: (counts: Pick<Counts, "report">) => void;
}

interface PendingBuild extends Pick<BuildRecord, "origin" | "sample" | "correctedAt" | "settings"> {
  evidence: BuildEvidence;
  registry: Registry;
  previous: BuildRecord | undefined;
  stopwatch: Stopwatch;
}

/** Writes the links, trains on what Neo4j gives back, and activates the result unless the gate holds it back. */
async function release(
  store: Store,
  writer: BuildWriter,
  pending: PendingBuild,
  run: BuildOptions,
): Promise<BuildRecord> {
  const { evidence, registry, previous, settings, stopwatch } = pending;
  const { entities } = evidence;
  const { progress } = run;
  const createdAt = new Date();
  const id = newBuildId(createdAt);
  // The sample says nothing of the user's data, so it is neither a starting point nor a yardstick.
  const baseline = previous?.sample === pending.sample ? previous : undefined;

  await stopwatch.time("write", () => writer.writeGraph(id, evidence, progress));
  const links = await stopwatch.time("pull", () => writer.pullLinks(id, entities.keys.length));
  const warmStart =
    baseline && pending.origin === "build"
      ? await readWarmStart(store, baseline, { entities, links, registry }, settings)
      : undefined;
  const { embedding, ranker, quality } = await fitModels(
    { ...evidence, links, warmStart },
    settings,
    stopwatch,
    progress,
  );

  const measured = { report: evidence.report, linkCounts: countLinks(entities, links), quality, settings };
  const record: BuildRecord = {
    id,
    createdAt: createdAt.toISOString(),
    origin: pending.origin,
    sample: pending.sample,
    correctedAt: pending.correctedAt,
    basedOn: previous?.id ?? null,
    window: evidence.window,
    entityCounts: countEntities(entities),
    ...measured,
    stageSeconds: stopwatch.seconds,
    gateFailures: baseline ? gateFailures(baseline, measured, settings) : [],
  };
  await writer.finish({ record, links, embedding, ranker, registry }, progress);

  const heldBack = record.gateFailures.length > 0 && !run.force;
  if (!heldBack) await writer.activate(id);
  await writer.prune(settings.keepBuilds);
  if (heldBack) {
    throw new HorotoneError(
      "BUILD_HELD_BACK",
      `The quality gate held back build ${id}: ${record.gateFailures.join("; ")}. Build ${previous?.id} is still active.\n` +
        `See what changed with \`horotone builds diff ${previous?.id} ${id}\`. ` +
        `To serve it anyway, run \`horotone builds activate ${id}\`, or build with --force.`,
    );
  }
  return record;
}

/** Reads the inputs with the stored identities and the corrections in force, if given a store. It stores nothing. */
export async function readInputs(
  store: Store | undefined,
  request: Pick<BuildRequest, "inputs" | "settings" | "workDirectory" | "progress">,
  now = new Date(),
): Promise<Counts> {
  const registry = store ? await store.readRegistry() : new Map();
  const corrections = store ? await readCorrections(store, now.getTime()) : [];
  return ingest(request.inputs, { ...request, registry, corrections });
}

async function pendingFromLogs(store: Store, request: BuildRequest): Promise<PendingBuild> {
  const { settings, sample, progress } = request;
  const stopwatch = new Stopwatch();
  const now = new Date();
  const counts = await stopwatch.time("ingest", () => readInputs(store, request, now));
  request.onIngested(counts);
  refuseLongNames(counts.entities);
  const linkSet = await stopwatch.time("links", () => estimateLinks(counts, settings, progress));
  const pruning = pruningNote(linkSet, settings);
  if (pruning) counts.report.notes.push(pruning);
  const { entities, listeners, outsideWindow, sourceFiles, window, report } = counts;
  return {
    origin: "build",
    sample,
    correctedAt: now.toISOString(),
    settings,
    evidence: { entities, listeners, outsideWindow, sourceFiles, window, report, linkSet },
    // The sample's ids must not become the keys of the user's own artists and tracks.
    registry: sample ? await store.readRegistry() : counts.registry,
    previous: await activeRecord(store),
    stopwatch,
  };
}

/** Logs → links in Neo4j → vectors → active build. */
export function runBuild(store: Store, request: BuildRequest): Promise<BuildRecord> {
  return store.withBuildLock(async (writer) =>
    release(store, writer, await pendingFromLogs(store, request), request),
  );
}

/** Trains new vectors on the active build's links, as a new build. `settingsFrom` amends that build's settings. */
export function runTraining(
  store: Store,
  request: BuildOptions & { settingsFrom: (stored: BuildSettings) => BuildSettings },
): Promise<BuildRecord> {
  return store.withBuildLock(async (writer) => {
    const previous = await activeRecord(store);
    if (!previous) {
      throw new HorotoneError(
        "NO_ACTIVE_BUILD",
        "There are no links to train on. Run `horotone build` first.",
      );
    }
    const stopwatch = new Stopwatch();
    const pending: PendingBuild = {
      origin: "train",
      sample: previous.sample,
      correctedAt: previous.correctedAt,
      settings: request.settingsFrom(previous.settings),
      evidence: await stopwatch.time("read", () => store.readEvidence(previous.id)),
      registry: await store.readRegistry(),
      previous,
      stopwatch,
    };
    return release(store, writer, pending, request);
  });
}
