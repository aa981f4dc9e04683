import type { Command } from "commander";
import { HorotoneError } from "../../core/errors.js";
import { buildSettings } from "../../core/settings/build.js";
import { reportText } from "../../ingest/report-text.js";
import { action } from "../action.js";
import { buildRequest, type BuildFlags } from "../build-request.js";
import { buildText } from "../build-text.js";
import { hasInputs, withInputs, withSettings } from "../options.js";

export function register(program: Command): void {
  const command = withInputs(program.command("build"))
    .description("Turn logs into links and vectors, and make them the active build")
    .option("--sample", "Build the bundled sample, whose plays are simulated")
    .option("--dry-run", "Print the ingest report alone; needs no database")
    .option("--force", "Activate the build even if the quality gate would hold it back");
  withSettings(command, buildSettings).action(
    action<BuildFlags & { dryRun?: boolean }>(async (invocation) => {
      const { flags, print, store } = invocation;
      const sample = flags.sample ?? false;
      if (sample === hasInputs(flags)) {
        const message =
          "Give either logs to build from (--spins, --artist-stations or --listens) or --sample.";
        throw new HorotoneError("BAD_USER_INPUT", message);
      }
      const { readInputs, runBuild } = await import("../../app/build/pipeline.js");
      const request = buildRequest(invocation, sample);
      if (flags.dryRun) print((await readInputs(undefined, request)).report, reportText);
      else
        print(await runBuild(await store(), request), (build) =>
          [buildText(build), ...build.report.notes, "It is now active."].join("\n"),
        );
    }),
  );
}
