import { join } from "node:path";
import type { InputPaths } from "../../src/core/counts.js";
import type { Links } from "../../src/core/links.js";
import { noProgress } from "../../src/core/progress.js";
import { buildSettings } from "../../src/core/settings/build.js";
import { ingest } from "../../src/ingest/ingest.js";
import { estimateLinks } from "../../src/links/estimate-links.js";
import { keptLinks } from "../../src/links/kept-links.js";
import { simulate } from "../../src/simulate/simulate.js";

/** Shorter than the simulated logs, so that both of its ends cut rows off. */
export const WINDOW = { firstDay: "2026-03-01", lastDay: "2026-05-29", days: 90 };

async function linksOf(inputs: InputPaths, workDirectory: string): Promise<Links & { keys: string[] }> {
  const settings = buildSettings.parse({ asOf: WINDOW.lastDay, lookbackDays: WINDOW.days });
  const options = { workDirectory, registry: new Map(), corrections: [], progress: noProgress };
  const counts = await ingest(inputs, { ...options, settings: { ...settings, threads: 1 } });
  return { keys: counts.entities.keys, ...keptLinks(estimateLinks(counts, settings)) };
}

/** The links from simulated raw logs, and from what `reduce` writes for each of them into a folder under `out`. */
export async function linksBothWays(
  folder: string,
  rowCount: number,
  reduce: (raw: string, out: string) => Promise<unknown>,
): Promise<Record<"raw" | "reduced", Links>> {
  const [raw, out] = [join(folder, "raw"), join(folder, "counts")];
  const inputs = await simulate({ out: raw, rowCount });
  await reduce(raw, out);
  const reduced = {
    spins: [join(out, "spins")],
    artistStations: [join(out, "artist-stations")],
    listens: [join(out, "listens")],
  };
  return { raw: await linksOf(inputs, folder), reduced: await linksOf({ ...inputs, ...reduced }, folder) };
}
