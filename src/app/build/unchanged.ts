import type { BuildRecord } from "../../core/build.js";
import { INPUT_KINDS } from "../../core/counts.js";
import type { BuildSettings } from "../../core/settings/build.js";
import { listFiles, sha256Of } from "../../tables/files.js";
import type { BuildRequest } from "./pipeline.js";

/** Whether `build` came from files of the same content, under the same settings. */
export async function isBuiltFrom(
  build: BuildRecord,
  { inputs, settings }: Pick<BuildRequest, "inputs" | "settings">,
): Promise<boolean> {
  // `train` moves the seed on, and its vectors should outlive a restart.
  const ignored = build.origin === "train" ? ["threads", "seed"] : ["threads"];
  const keys = Object.keys({ ...build.settings, ...settings }).filter(
    (key) => !ignored.includes(key),
  ) as (keyof BuildSettings)[];
  if (keys.some((key) => JSON.stringify(build.settings[key]) !== JSON.stringify(settings[key]))) return false;

  const built = new Set(build.report.files.map(({ input, sha256 }) => `${input} ${sha256}`));
  const given = new Set<string>();
  for (const input of INPUT_KINDS) {
    for (const path of await listFiles(inputs[input] ?? [])) given.add(`${input} ${await sha256Of(path)}`);
  }
  return given.size === built.size && [...given].every((file) => built.has(file));
}
