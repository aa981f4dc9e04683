import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { flagName } from "../src/cli/config.js";
import type { InputPaths } from "../src/core/counts.js";
import { packagePath } from "../src/core/package-path.js";
import { simulate } from "../src/simulate/simulate.js";
import type { BenchContext } from "./suite.js";

const execute = promisify(execFile);
const MEMORY_POLL_MS = 500;

export interface Home {
  home: string;
  /** The environment in which a command uses that home and its managed Neo4j. */
  env: NodeJS.ProcessEnv;
}

export function homeOf({ cache, scale }: BenchContext): Home {
  const home = join(cache, `home-${scale}`);
  const inherited = Object.entries(process.env).filter(([name]) => !/^(HOROTONE|NEO4J)_/.test(name));
  return { home, env: { ...Object.fromEntries(inherited), HOROTONE_HOME: home } };
}

/** Resident memory of some processes together. */
export async function residentMb(pids: number[]): Promise<number> {
  const { stdout } = await execute("ps", ["-o", "rss=", "-p", pids.join(",")]).catch(() => ({ stdout: "" }));
  return stdout.split("\n").reduce((sum, line) => sum + Number(line), 0) / 1024;
}

/** Runs the built command. Its peak memory includes that of the processes `beside` it. */
export async function runCommand(
  { env }: Home,
  args: string[],
  beside: number[] = [],
): Promise<{ stdout: string; seconds: number; peakMemoryMb: number }> {
  const started = performance.now();
  const running = execute(process.execPath, [packagePath("dist/cli/main.js"), ...args], {
    env,
    maxBuffer: 2 ** 29,
  });
  if (args[0] === "build") running.child.stderr!.pipe(process.stderr, { end: false });
  const ended = running.then(({ stdout }) => ({ stdout, seconds: (performance.now() - started) / 1000 }));
  let peakMemoryMb = 0;
  for (;;) {
    const result = await Promise.race([ended, sleep(MEMORY_POLL_MS)]);
    if (result) return { ...result, peakMemoryMb };
    peakMemoryMb = Math.max(peakMemoryMb, await residentMb([running.child.pid!, ...beside]));
  }
}

/** The input flags at this scale: SiriusXM for `real`, otherwise simulated logs, written on first use. */
export async function inputFlags({ cache, data, scale }: BenchContext): Promise<string[]> {
  if (scale === "real")
    return ["--spins", join(data!, "siriusxm/spins"), "--artists", join(data!, "artist-genres")];
  const list = join(cache, `simulated-${scale}.json`);
  if (!existsSync(list))
    await writeFile(
      list,
      JSON.stringify(await simulate({ out: join(cache, `simulated-${scale}`), scale, seed: 1 })),
    );
  const inputs = JSON.parse(await readFile(list, "utf8")) as InputPaths;
  return Object.entries(inputs).flatMap(([input, paths]) => [flagName(input), ...paths]);
}

/** A home with an active build at this scale. The runner stops its Neo4j when the suite ends. */
export async function builtHome(context: BenchContext): Promise<Home> {
  const home = homeOf(context);
  const builds = JSON.parse((await runCommand(home, ["builds", "list", "--json"])).stdout) as {
    active: boolean;
  }[];
  if (!builds.some(({ active }) => active)) await runCommand(home, ["build", ...(await inputFlags(context))]);
  return home;
}
