import { hasCode } from "../../core/errors.js";
import type { Progress } from "../../core/progress.js";
import { buildSettings, type BuildSettings } from "../../core/settings/build.js";
import type { BuildWriter } from "../../core/store.js";
import { judgeLinks } from "../../links/estimate-links.js";
import { keptLinks } from "../../links/kept-links.js";
import { relink } from "../../ranking/validation/relink.js";
import type { Store } from "../../store/open-store.js";
import { namedBuild } from "./builds.js";
import { fitModels } from "./models.js";
import { countLinks, Stopwatch } from "./record.js";

/** A build of format 1 gains the privacy rule and the mixture loss, to which its settings for training do not apply. */
function upgradedSettings(stored: BuildSettings): BuildSettings {
  const { minSeedListeners, threads } = buildSettings.parse({});
  const {
    loss: _loss,
    negatives,
    epochs: _epochs,
    learningRate: _rate,
    sharpness: _sharpness,
    ...others
  } = stored;
  const kept =
    stored.preset === "paper" ? { ...stored, negatives: negatives === 10 ? undefined : negatives } : others;
  return { ...kept, threads, minSeedListeners: Math.max(minSeedListeners, stored.minSeedListeners) };
}

async function upgradeBuild(
  store: Store,
  writer: BuildWriter,
  id: string,
  progress: Progress,
): Promise<void> {
  const { active: _active, ...before } = await namedBuild(store, id);
  const settings = upgradedSettings(before.settings);
  progress("Reading the old build", 0, 1);
  const stored = await store.readEvidence(id);
  // A build that the privacy rule leaves with no link must still open.
  const evidence = relink(stored, settings, (counts) => judgeLinks(counts, settings, progress));
  const links = keptLinks(evidence.linkSet);
  const { quality, ...models } = await fitModels({ ...evidence, links }, settings, new Stopwatch(), progress);
  const record = { ...before, settings, quality, linkCounts: countLinks(evidence.entities, links) };
  await writer.upgrade(
    { ...models, record, links, evidence, formerSeeds: [...stored.linkSet.fits.keys()] },
    progress,
  );
}

/**
 * Fits today's links, vectors and ranker to every build of an older format, from what it stores. Each keeps its id, its
 * counts and its histories. Throws `BUILD_IN_PROGRESS` if there is one and another process holds the build lock.
 * A damaged build is left as it is.
 */
export async function upgradeBuilds(
  store: Store,
  progress: Progress,
  note: (line: string) => void,
): Promise<void> {
  if ((await store.outdatedBuilds()).length === 0) return;
  await store.withBuildLock(async (writer) => {
    for (const id of await store.outdatedBuilds()) {
      note(
        `Upgrading build ${id} to the present format. This happens once, and takes about as long as training it did.`,
      );
      await upgradeBuild(store, writer, id, progress).catch((error: unknown) => {
        if (!hasCode(error, "BUILD_DAMAGED")) throw error;
        note(error.message);
      });
    }
  });
}
