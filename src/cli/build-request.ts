import { readdirSync } from "node:fs";
import { join } from "node:path";
import type { BuildRequest } from "../app/build/pipeline.js";
import { INPUT_KINDS, type InputPaths } from "../core/counts.js";
import { packagePath } from "../core/package-path.js";
import { buildSettings } from "../core/settings/build.js";
import { reportText } from "../ingest/report-text.js";
import type { Invocation } from "./action.js";
import { flagName } from "./config.js";
import { inputsOf } from "./options.js";

export interface BuildFlags extends InputPaths {
  force?: boolean;
  sample?: boolean;
}

/** Each of the sample's files is named after its flag. */
export function sampleInputs(): InputPaths {
  const files = readdirSync(packagePath("sample"));
  const named = (input: string): string[] =>
    files
      .filter((file) => file.startsWith(`${flagName(input).slice(2)}.`))
      .map((file) => packagePath(`sample/${file}`));
  return Object.fromEntries(INPUT_KINDS.map((input) => [input, named(input)]));
}

export function buildRequest(
  { flags, config, progress, note }: Invocation<BuildFlags>,
  sample: boolean,
): BuildRequest {
  return {
    inputs: sample ? sampleInputs() : inputsOf(flags),
    sample,
    settings: buildSettings.parse(config),
    workDirectory: join(config.home, "ingest"),
    force: flags.force ?? false,
    progress,
    onIngested: ({ report }) => note(reportText(report)),
  };
}
