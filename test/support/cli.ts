import { spawn } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll } from "vitest";
import { packagePath } from "../../src/core/package-path.js";

const folders: string[] = [];
afterAll(() => folders.splice(0).forEach((folder) => rmSync(folder, { recursive: true, force: true })));

/** An empty folder, removed when the test file ends. */
export function scratchFolder() {
  folders.push(mkdtempSync(join(tmpdir(), "horotone-test-")));
  return folders.at(-1)!;
}

/** Starts the built command. It sees only the HOROTONE_* and NEO4J_* variables of `env`, and gets a scratch home. */
export function spawnCli(args: string[], env: Record<string, string | undefined> = {}, cwd?: string) {
  const inherited = Object.entries(process.env).filter(([name]) => !/^(HOROTONE|NEO4J)_/.test(name));
  const child = spawn(process.execPath, [packagePath("dist/cli/main.js"), ...args], {
    cwd,
    env: { ...Object.fromEntries(inherited), HOROTONE_HOME: env.HOROTONE_HOME ?? scratchFolder(), ...env },
  });
  const output = { stdout: "", stderr: "" };
  child.stdout.setEncoding("utf8").on("data", (text) => (output.stdout += text));
  child.stderr.setEncoding("utf8").on("data", (text) => (output.stderr += text));
  const ended = new Promise<{ code: number | null; stdout: string; stderr: string }>((resolve) =>
    child.on("close", (code) => resolve({ code, ...output })),
  );
  return { child, output, ended };
}

export function runCli(...args: Parameters<typeof spawnCli>) {
  return spawnCli(...args).ended;
}

/** Runs a command with `--json` and parses its result. A failure throws with the command's message. */
export async function cliJson(args: string[], env?: Record<string, string | undefined>) {
  const { code, stdout, stderr } = await runCli([...args, "--json"], env);
  if (code !== 0) throw new Error(`horotone ${args.join(" ")} exited with ${code}: ${stderr}`);
  return JSON.parse(stdout);
}
