import { rm } from "node:fs/promises";
import type { BuildRecord } from "../../src/core/build.js";
import { totalLinks } from "../../src/core/build.js";
import { homeOf, inputFlags, runCommand } from "../built-home.js";
import type { BenchRow, Suite } from "../suite.js";

const LIMITS = { real: { seconds: 60, megabytes: 8192 }, paper: { seconds: 600, megabytes: 8192 } };

/** Files to active build, in a new home whose Neo4j is already running. Memory is the command's and Neo4j's together. */
export const run: Suite = async (context) => {
  const home = homeOf(context);
  const inputs = await inputFlags(context);
  await runCommand(home, ["db", "stop"]);
  await rm(home.home, { recursive: true, force: true });
  await runCommand(home, ["db", "start"]);
  const { pid } = JSON.parse((await runCommand(home, ["db", "status", "--json"])).stdout) as { pid: number };

  const { stdout, seconds, peakMemoryMb } = await runCommand(home, ["build", ...inputs, "--json"], [pid]);
  const build = JSON.parse(stdout) as BuildRecord;
  const limit = context.scale === "real" || context.scale === "paper" ? LIMITS[context.scale] : undefined;
  const stages = Object.entries(build.stageSeconds);
  const rest = seconds - stages.reduce((sum, [, taken]) => sum + taken, 0);
  return [
    {
      work: `Build: ${build.report.totals.read.toLocaleString("en")} rows, ${totalLinks(build).toLocaleString("en")} links`,
      ours: seconds,
      unit: "s",
      peakMemoryMb,
      target: limit && {
        text: `${limit.seconds} s, 8 GB`,
        met: seconds <= limit.seconds && peakMemoryMb <= limit.megabytes,
      },
    },
    ...[...stages, ["store and activate", rest] as const].map(([stage, taken]): BenchRow => ({
      work: `  ${stage}`,
      ours: taken,
      unit: "s",
    })),
  ];
};
