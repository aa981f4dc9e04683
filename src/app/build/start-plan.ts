import type { BuildRecord } from "../../core/build.js";
import { INPUT_KINDS, type InputPaths } from "../../core/counts.js";
import type { BuildSettings } from "../../core/settings/build.js";
import { wasActivated } from "../../store/activated.js";
import { readRules } from "../../store/editorial.js";
import type { Store } from "../../store/open-store.js";
import { listInput } from "../../ingest/sources.js";
import { sha256Of } from "../../tables/files.js";
import { waitingCorrections } from "./corrections.js";
import type { BuildRequest } from "./pipeline.js";

/** What `start` finds when it compares a request with the stored builds. */
export interface StartPlan {
  /** The active build came from other files or settings. */
  inputsChanged: boolean;
  /** How many of editors' corrections the active build lacks, or has though they have ended. */
  waiting: number;
  /** The build that the request would only make again, and why it is not the active one. */
  rejected?: { id: string; by: "rollback" | "gate" };
}

/** Each file as its input, its label and its content's hash. File names do not count. */
async function contentsOf(inputs: InputPaths): Promise<Set<string>> {
  const contents = new Set<string>();
  for (const input of INPUT_KINDS) {
    for (const { path, label } of await listInput(inputs[input]))
      contents.add(`${input} ${label} ${await sha256Of(path)}`);
  }
  return contents;
}

function isBuiltFrom(build: BuildRecord, contents: ReadonlySet<string>, settings: BuildSettings): boolean {
  // `train` moves the seed on, and its vectors should outlive a restart.
  const ignored = ["threads", "keepBuilds", ...(build.origin === "train" ? ["seed"] : [])];
  const keys = Object.keys({ ...build.settings, ...settings }).filter(
    (key) => !ignored.includes(key),
  ) as (keyof BuildSettings)[];
  if (keys.some((key) => JSON.stringify(build.settings[key]) !== JSON.stringify(settings[key]))) return false;
  const { files, skippedFiles = [] } = build.report;
  const built = new Set(
    [...files, ...skippedFiles].map(({ input, label, sha256 }) => `${input} ${label} ${sha256}`),
  );
  return contents.size === built.size && [...contents].every((file) => built.has(file));
}

/**
 * Whether the line of builds that leads to `active` goes around `build`. Each names the one that was active when it
 * began, and ids sort by time. Where pruning has cut the line, the builds before the cut count as merely replaced.
 */
function isPassedOver(build: BuildRecord, active: BuildRecord, builds: readonly BuildRecord[]): boolean {
  let id: string | null | undefined = active.id;
  while (id != null && id > build.id) id = builds.find((each) => each.id === id)?.basedOn;
  return id != null && id !== build.id;
}

/** Without a request, the active build's own inputs are taken to stand. */
export async function planStart(
  store: Store,
  active: BuildRecord,
  request?: Pick<BuildRequest, "inputs" | "settings" | "force">,
): Promise<StartPlan> {
  const rules = await readRules(store.database);
  const waiting = waitingCorrections(rules, active, Date.now());
  if (!request) return { inputsChanged: false, waiting };
  const contents = await contentsOf(request.inputs);
  const inputsChanged = !isBuiltFrom(active, contents, request.settings);
  const plan = { inputsChanged, waiting };
  if (!inputsChanged && waiting === 0) return plan;

  const builds = await store.listBuilds();
  const latest = builds.find((build) => isBuiltFrom(build, contents, request.settings));
  if (!latest || !isPassedOver(latest, active, builds)) return plan;
  // Where only corrections set it apart from the active build, a newer correction deserves a build of its own.
  if (!inputsChanged && waitingCorrections(rules, latest, Date.now()) > 0) return plan;

  if (await wasActivated(store.database, latest.id))
    return { ...plan, rejected: { id: latest.id, by: "rollback" } };
  // One that passed the gate and was never active was killed at its last step.
  const isHeldBack = latest.gateFailures.length > 0 && !request.force;
  return isHeldBack ? { ...plan, rejected: { id: latest.id, by: "gate" } } : plan;
}
