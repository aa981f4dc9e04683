import type { Command } from "commander";
import { z } from "zod";
import { releaseSettings, type BuildSettings } from "../../core/settings/build.js";
import { rankingSettings } from "../../core/settings/ranking.js";
import { trainingSettings } from "../../core/settings/training.js";
import { action } from "../action.js";
import { buildText } from "../build-text.js";
import { withSettings } from "../options.js";

const changeable = z.object({
  ...trainingSettings.shape,
  ...rankingSettings.shape,
  ...releaseSettings.omit({ warmStart: true }).shape,
});

export function register(program: Command): void {
  const command = program
    .command("train")
    .summary("Train new vectors on the active build's links")
    .description(
      "Train new vectors on the active build's links, and make them a new active build. " +
        "Settings that are not given stay as that build had them, and the seed moves on by one.",
    )
    .option("--force", "Activate the build even if the quality gate would hold it back");
  withSettings(command, changeable).action(
    action<{ force?: boolean }>(async ({ flags, config, given, progress, print, store }) => {
      const { runTraining } = await import("../../app/build/pipeline.js");
      const chosen = Object.fromEntries(Object.entries(given).filter(([key]) => key in changeable.shape));
      const settingsFrom = (stored: BuildSettings): BuildSettings => ({
        ...stored,
        seed: stored.seed + 1,
        threads: config.threads,
        ...chosen,
      });
      const record = await runTraining(await store(), {
        settingsFrom,
        force: flags.force ?? false,
        progress,
      });
      print(record, (build) => `${buildText(build)}\nIt is now active.`);
    }),
  );
}
