import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { seededRandom } from "../../src/math/random.js";
import { builtHome, inputFlags, runCommand } from "../built-home.js";
import type { BenchRow, Suite } from "../suite.js";

const LISTENERS = 20_000;
const TREE_NODES = 5000;
/** These two train models again, so at the paper's scale each takes about as long as a build. */
const RETRAINING = ["evaluate", "train"];

async function writeSimulatedFiles(outcomes: string, pairs: string): Promise<void> {
  const random = seededRandom(1);
  const minutes = Array.from(
    { length: 4 * LISTENERS },
    (_, row) => `u${row >> 2},${row & 3},${Math.round(600 * random())}`,
  );
  await writeFile(outcomes, ["listener,week,minutes", ...minutes].join("\n"));
  await writeFile(
    pairs,
    Array.from({ length: TREE_NODES }, (_, node) => `n${node + 1}\tn${node >> 2}`).join("\n"),
  );
}

/** Every command, as a whole process. `build` has its own suite, and `serve` and `start` are the api suite's first row. */
export const run: Suite = async (context) => {
  const home = await builtHome(context);
  const folder = await mkdtemp(join(context.cache, "commands-"));
  const [outcomes, pairs, backup] = ["outcomes.csv", "pairs.tsv", "backup.json"].map((name) =>
    join(folder, name),
  );
  await writeSimulatedFiles(outcomes, pairs);
  const commands: Record<string, string[]> = {
    "db stop": [],
    "db start": [],
    "db status": [],
    "db credentials": [],
    token: ["--role", "editor", "--subject", "bench"],
    cypher: ["MATCH (:Station)-[link:SPINS_TRACK]->() RETURN count(link)"],
    "builds list": [],
    "builds show": [],
    "builds diff": ["active", "active"],
    "builds activate": ["active"],
    "builds prune": [],
    "rules list": [],
    backup: [backup],
    restore: [backup],
    export: ["--out", join(folder, "export")],
    "experiment assign": ["listener", "--experiment", "bench"],
    "experiment analyse": [outcomes, "--experiment", "bench", "--out", join(folder, "experiment.html")],
    embed: [pairs, "--out", join(folder, "vectors.txt")],
    simulate: [
      "--out",
      join(folder, "simulated"),
      "--scale",
      context.scale === "real" ? "small" : context.scale,
    ],
    evaluate: ["--out", join(folder, "evaluation")],
    train: [],
    ...(context.scale !== "paper" && { "build --dry-run": await inputFlags(context) }),
  };
  const rows: BenchRow[] = [];
  for (const [name, args] of Object.entries(commands)) {
    if (context.scale === "paper" && RETRAINING.includes(name)) continue;
    const { seconds, peakMemoryMb } = await runCommand(home, [...name.split(" "), ...args]);
    rows.push({
      work: `horotone ${name}`,
      ours: seconds,
      unit: "s",
      peakMemoryMb: peakMemoryMb || undefined,
    });
  }
  await rm(folder, { recursive: true });
  return rows.sort((a, b) => b.ours - a.ours);
};
