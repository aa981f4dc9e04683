import { execFile, execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { cpus, tmpdir, totalmem } from "node:os";
import { join, resolve } from "node:path";
import { promisify } from "node:util";
import Table from "cli-table3";
import { Command, Option } from "commander";
import { packagePath } from "../src/core/package-path.js";
import { homeOf, runCommand } from "./built-home.js";
import type { BenchContext, BenchRow, Scale, Suite } from "./suite.js";

const SUITES = readdirSync(packagePath("bench/suites")).map((file) => file.replace(/\.ts$/, ""));

const program = new Command("npm run bench --")
  .argument("[suites...]", `Any of ${SUITES.join(", ")} (default: all but soak)`)
  .addOption(
    new Option("--scale <scale>", "Default: real with --data, else small").choices([
      "small",
      "real",
      "tenth",
      "paper",
    ]),
  )
  .addOption(new Option("--data <folder>", "The public data sets").env("HOROTONE_BENCH_DATA"))
  .addOption(
    new Option("--cache <folder>", "Peers and simulated inputs")
      .env("HOROTONE_BENCH_CACHE")
      .default(join(tmpdir(), "horotone-bench")),
  )
  .option("--json", "Print JSON instead of a table")
  .parse();
const options = program.opts<{ scale?: Scale; data?: string; cache: string; json?: boolean }>();
const scale = options.scale ?? (options.data ? "real" : "small");
if (scale === "real" && !options.data) program.error("--scale real needs --data");
for (const name of program.args) if (!SUITES.includes(name)) program.error(`There is no suite ${name}`);
const cache = resolve(options.cache);
mkdirSync(cache, { recursive: true });

/** The peers live in a virtual environment of their own, and are no dependency of the product. */
function peerInterpreter(): string {
  const interpreter = join(cache, "python/bin/python");
  const requirements = packagePath("bench/peers/requirements.txt");
  const stamp = join(cache, "python/requirements.txt");
  if (!existsSync(stamp) || !readFileSync(stamp).equals(readFileSync(requirements))) {
    if (!existsSync(interpreter)) execFileSync("python3", ["-m", "venv", join(cache, "python")]);
    execFileSync(interpreter, ["-m", "pip", "install", "--quiet", "-r", requirements], {
      stdio: ["ignore", 2, 2],
    });
    writeFileSync(stamp, readFileSync(requirements));
  }
  return interpreter;
}

const context: BenchContext = {
  scale,
  data: options.data && resolve(options.data),
  cache,
  python: async <Result>(script: string, ...args: string[]): Promise<Result> => {
    // These two pin OpenBLAS to an older kernel, which would slow the peers.
    const env = { ...process.env, OPENBLAS_CORETYPE: undefined, OPENBLAS_L2_SIZE: undefined };
    const command = [packagePath(`bench/peers/${script}`), ...args];
    const { stdout } = await promisify(execFile)(peerInterpreter(), command, { env, maxBuffer: 2 ** 29 });
    return JSON.parse(stdout) as Result;
  },
};

const rows: (BenchRow & { suite: string })[] = [];
for (const suite of program.args.length > 0 ? program.args : SUITES.filter((name) => name !== "soak")) {
  console.error(`Running ${suite} at ${scale} scale`);
  try {
    const { run } = (await import(`./suites/${suite}.ts`)) as { run: Suite };
    const measured = await run(context);
    rows.push(...measured.map((row) => ({ suite, ...row })));
  } catch (error) {
    console.error(error);
    process.exitCode = 1;
  }
  await runCommand(homeOf(context), ["db", "stop"]);
}

const show = (value: number): string => value.toLocaleString("en", { maximumSignificantDigits: 3 });
const table = new Table({
  head: ["Work", "Horotone", "Peer", "Ratio", "Target", "Peak MB"],
  style: { head: [], border: [], compact: true },
});
for (const { work, ours, unit, peer, ratio, target, peakMemoryMb } of rows) {
  table.push([
    work,
    `${show(ours)} ${unit}`,
    peer ? `${peer.name}: ${show(peer.value)}` : "",
    ratio === undefined ? "" : show(ratio),
    target ? `${target.met ? "met" : "MISSED"}: ${target.text}` : "",
    peakMemoryMb === undefined ? "" : show(peakMemoryMb),
  ]);
}
const machine = {
  cpu: cpus()[0].model,
  cores: cpus().length,
  memoryGb: Math.round(totalmem() / 2 ** 30),
  node: process.version,
};
const json = JSON.stringify({ scale, machine, rows }, null, 2);
const saved = packagePath(`bench/results/${[scale, ...program.args].join("-")}.json`);
mkdirSync(packagePath("bench/results"), { recursive: true });
writeFileSync(saved, json);
console.log(options.json ? json : table.toString());
console.error(`Saved as ${saved}`);
