import { mkdir, writeFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import type { Command } from "commander";
import { HorotoneError } from "../../core/errors.js";
import { buildSettings, type BuildSettings } from "../../core/settings/build.js";
import { ingestSettings } from "../../core/settings/ingest.js";
import { linkSettings } from "../../core/settings/links.js";
import { rankingSettings } from "../../core/settings/ranking.js";
import { trainingSettings } from "../../core/settings/training.js";
import type { RankerData } from "../../ranking/signals/tables.js";
import { cannot } from "../../tables/file-errors.js";
import { action, type Invocation } from "../action.js";
import { buildRequest, type BuildFlags } from "../build-request.js";
import { hasInputs, withInputs, withSettings } from "../options.js";
import { tableText } from "../table-text.js";

interface EvaluateFlags extends BuildFlags {
  out?: string;
  vectors?: string;
  pairs?: string;
  heldOutPairs?: string;
}

interface Subject {
  source: string;
  observations: RankerData;
  settings: BuildSettings;
}

async function fromLogs(invocation: Invocation<EvaluateFlags>): Promise<Subject> {
  const { readInputs } = await import("../../app/build/pipeline.js");
  const { estimateLinks } = await import("../../links/estimate-links.js");
  const request = buildRequest(invocation, invocation.flags.sample ?? false);
  const counts = await readInputs(undefined, request);
  request.onIngested(counts);
  const { settings, progress, inputs, sample } = request;
  return {
    source: sample ? "the sample, whose plays are simulated" : Object.values(inputs).flat().join(", "),
    observations: { ...counts, linkSet: estimateLinks(counts, settings, progress) },
    settings,
  };
}

async function fromActiveBuild({ store, config, given }: Invocation<EvaluateFlags>): Promise<Subject> {
  const { activeRecord } = await import("../../app/build/builds.js");
  const build = await activeRecord(await store());
  if (!build) {
    throw new HorotoneError(
      "NO_ACTIVE_BUILD",
      "There is no build to evaluate. Give logs as for `horotone build`, or --sample.",
    );
  }
  return {
    source: `build ${build.id}${build.sample ? ", whose plays are simulated" : ""}`,
    observations: await (await store()).readEvidence(build.id),
    settings: buildSettings.parse({ ...build.settings, threads: config.threads, ...given }),
  };
}

async function evaluateModels(invocation: Invocation<EvaluateFlags>): Promise<void> {
  const { flags, config, progress, print, note } = invocation;
  if (flags.sample && hasInputs(flags))
    throw new HorotoneError("BAD_USER_INPUT", "Give either logs or --sample.");
  const { evaluate } = await import("../../evaluation/evaluate.js");
  const { evaluationPage, evaluationSummary, evaluationTables } = await import("../../evaluation/report.js");
  const { replaceFile } = await import("../../store/replace-file.js");
  const folder = resolve(flags.out ?? join(config.home, "evaluation"));
  await mkdir(folder, { recursive: true }).catch((cause) => cannot(`make the folder ${folder}`, cause));

  const subject = await (flags.sample || hasInputs(flags) ? fromLogs : fromActiveBuild)(invocation);
  const evaluation = await evaluate(subject, subject.settings, progress);
  print(evaluation, () =>
    [...evaluationSummary(evaluation), ...evaluationTables(evaluation).map(tableText)].join("\n"),
  );
  const files = {
    "evaluation.json": `${JSON.stringify(evaluation, null, 2)}\n`,
    "evaluation.html": evaluationPage(evaluation),
  };
  for (const [name, text] of Object.entries(files)) {
    await replaceFile(join(folder, name), (draft) => writeFile(draft, text));
    note(`Wrote ${join(folder, name)}`);
  }
}

async function evaluateVectors({ flags, print }: Invocation<EvaluateFlags>): Promise<void> {
  const { vectors, pairs, heldOutPairs: heldOut } = flags;
  if (vectors === undefined || pairs === undefined || flags.sample || flags.out || hasInputs(flags)) {
    const message =
      "To score a file of vectors, give both --vectors and --pairs, and no logs, --sample or --out.";
    throw new HorotoneError("BAD_USER_INPUT", message);
  }
  const { scoreVectorFile } = await import("../../evaluation/embedding-scores.js");
  const { embeddingTable } = await import("../../evaluation/report.js");
  print(await scoreVectorFile({ vectors, pairs, heldOut }), (scores) => tableText(embeddingTable(scores)));
}

export function register(program: Command): void {
  const command = withInputs(program.command("evaluate"))
    .summary("Compare the models on held-out data")
    .description(
      "Hold out part of the given logs, or of the active build's data, train every model on the rest, and compare them. " +
        "With --vectors, score an embedding instead. No build is changed.",
    )
    .option("--sample", "Evaluate on the bundled sample, whose plays are simulated")
    .option(
      "--out <folder>",
      "Where to write evaluation.json and evaluation.html (default: evaluation, in the home)",
    )
    .option("--vectors <file>", "Score these word2vec vectors, as `horotone embed` writes them")
    .option("--pairs <file>", "The child TAB parent pairs that those vectors were trained on")
    .option("--held-out-pairs <file>", "Pairs that they were not trained on, for link prediction");
  withSettings(command, ingestSettings, linkSettings, trainingSettings, rankingSettings).action(
    action<EvaluateFlags>((invocation) => {
      const { vectors, pairs, heldOutPairs } = invocation.flags;
      return ((vectors ?? pairs ?? heldOutPairs) === undefined ? evaluateModels : evaluateVectors)(
        invocation,
      );
    }),
  );
}
