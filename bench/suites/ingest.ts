import { join } from "node:path";
import { flagName } from "../../src/cli/config.js";
import type { IngestReport } from "../../src/core/ingest-report.js";
import { SCALES } from "../../src/simulate/sizes.js";
import { simulate } from "../../src/simulate/simulate.js";
import { homeOf, inputFlags, runCommand } from "../built-home.js";
import type { BenchContext, BenchRow, Suite } from "../suite.js";

/** "About ten times" leaves a tenth for sorting, which is not quite linear. */
const GROWTH_ALLOWED = 11;

/** `build --dry-run` reads the inputs and nothing else. The time includes starting Node. */
async function timeIngest(context: BenchContext, flags: string[]): Promise<BenchRow> {
  const home = homeOf({ ...context, cache: join(context.cache, "ingest") });
  const { stdout, seconds, peakMemoryMb } = await runCommand(home, [
    "build",
    "--dry-run",
    "--json",
    ...flags,
  ]);
  const rows = (JSON.parse(stdout) as IngestReport).totals.read.toLocaleString("en-US");
  return { work: `Ingest, ${rows} rows`, ours: seconds, unit: "s", peakMemoryMb };
}

export const run: Suite = async (context) => {
  const { cache, scale } = context;
  const whole = await timeIngest(context, await inputFlags(context));
  if (scale === "real") return [whole];

  // The same catalogue and listeners, with a tenth of the log rows.
  const out = join(cache, `simulated-${scale}-fewer-rows`);
  const inputs = await simulate({ out, scale, seed: 1, rowCount: SCALES[scale].rowCount / 10 });
  const tenth = await timeIngest(
    context,
    Object.entries(inputs).flatMap(([input, paths]) => [flagName(input), ...paths]),
  );
  const growth = whole.ours / tenth.ours;
  const target = { text: "at most about 10", met: growth <= GROWTH_ALLOWED };
  return [tenth, whole, { work: "Ingest time for ten times the rows", ours: growth, unit: "times", target }];
};
