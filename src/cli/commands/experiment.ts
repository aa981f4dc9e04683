import { mkdir, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import type { Command } from "commander";
import { HorotoneError } from "../../core/errors.js";
import { experimentSettings } from "../../core/settings/experiment.js";
import { ingestSettings } from "../../core/settings/ingest.js";
import { trainingSettings } from "../../core/settings/training.js";
import { assignVariant, parseVariants } from "../../experiment/assign.js";
import { action } from "../action.js";
import { wholeNumber, withSettings } from "../options.js";
import { tableText } from "../table-text.js";

export function register(program: Command): void {
  const command = program
    .command("experiment")
    .description("Assign listeners to variants, and analyse the outcomes");

  withSettings(command.command("assign"), experimentSettings)
    .description("Print the variant that the server gives each listener")
    .argument("<listeners...>", "Listener keys")
    .action(
      action(({ args, config: { experiment, variants }, print }) => {
        if (experiment === undefined)
          throw new HorotoneError("BAD_USER_INPUT", "Name the experiment with --experiment.");
        const parsed = parseVariants(variants);
        const assigned = args.map((listener) => ({
          listener,
          variant: assignVariant(experiment, listener, parsed).name,
        }));
        print(assigned, (rows) => rows.map(({ listener, variant }) => `${listener}\t${variant}`).join("\n"));
      }),
    );

  const analyse = command
    .command("analyse")
    .alias("analyze")
    .description("Give the lift, a permutation test, a check of the split and weekly bands")
    .argument(
      "<outcomes>",
      "A file with listener and outcome (or minutes), and optionally variant and week (or date)",
    )
    .option("--out <file>", "The HTML report (default: experiment.html in the home)")
    .option("--shuffles <count>", "Shuffles of the permutation test", wholeNumber(1, 1e7), 10_000);
  withSettings(
    analyse,
    experimentSettings,
    ingestSettings.pick({ dateOrder: true }),
    trainingSettings.pick({ seed: true }),
  ).action(
    action<{ out?: string; shuffles: number }>(async ({ args: [path], flags, config, note, print }) => {
      const { readOutcomes } = await import("../../experiment/outcomes.js");
      const { analyseExperiment } = await import("../../experiment/analyse.js");
      const { experimentPage, findings, meansTable } = await import("../../experiment/report.js");
      const variants = parseVariants(config.variants);
      const outcomes = await readOutcomes(path, { ...config, variants });
      const result = analyseExperiment(outcomes, variants, { shuffles: flags.shuffles, seed: config.seed });
      const out = flags.out ?? join(config.home, "experiment.html");
      await mkdir(dirname(out), { recursive: true });
      await writeFile(out, experimentPage(result));
      print(result, () => [...findings(result), tableText(meansTable(result))].join("\n"));
      note(`The histogram and the weekly plot are in ${out}`);
    }),
  );
}
