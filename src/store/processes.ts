import { execFile } from "node:child_process";
import { readdir, readFile, readlink, stat } from "node:fs/promises";
import { hostname } from "node:os";
import { promisify } from "node:util";

export const runProgram = promisify(execFile);

const IS_LINUX = process.platform === "linux";

/** A live process's command line. Empty once it has ended, even if its parent has not yet collected it. */
export function commandLine(pid: number): Promise<string> {
  // Slim Linux images have no `ps`, and macOS has no /proc.
  const text = IS_LINUX
    ? readFile(`/proc/${pid}/cmdline`, "utf8").then((line) => line.replaceAll("\0", " "))
    : runProgram("ps", ["-ww", "-o", "args=", "-p", String(pid)]).then(({ stdout }) => stdout);
  return text.catch(() => "");
}

/** Whether it has let go of its files and ports, which a killed process does well after it loses its command line. */
export async function hasEnded(pid: number): Promise<boolean> {
  if (!IS_LINUX) return (await commandLine(pid)) === "";
  const status = await readFile(`/proc/${pid}/status`, "utf8").catch(() => "");
  return status === "" || (/^State:\s+[ZX]/m.test(status) && /^Threads:\s+[01]$/m.test(status));
}

/** Where a process's working folder is now, even if it has been moved. Null if it has been deleted. */
export async function workingFolder(pid: number): Promise<string | null> {
  if (IS_LINUX) {
    const path = await readlink(`/proc/${pid}/cwd`);
    return path.endsWith(" (deleted)") ? null : path;
  }
  const options = { env: { LC_ALL: "en_US.UTF-8" } };
  const { stdout } = await runProgram(
    "/usr/sbin/lsof",
    ["-a", "-p", String(pid), "-d", "cwd", "-Fn"],
    options,
  );
  const path = /^n(.+)$/m.exec(stdout)![1];
  return stat(path).then(
    () => path,
    () => null,
  );
}

/** The processes of one program. Those in containers are left out, since a path means something else there. */
export async function processIds(program: string): Promise<number[]> {
  if (!IS_LINUX) {
    const { stdout } = await runProgram("pgrep", ["-x", program]).catch(() => ({ stdout: "" }));
    return stdout.split("\n").filter(Boolean).map(Number);
  }
  const space = await readlink("/proc/self/ns/pid");
  const matches = async (pid: number): Promise<boolean> =>
    (await readFile(`/proc/${pid}/comm`, "utf8")) === `${program}\n` &&
    (await readlink(`/proc/${pid}/ns/pid`)) === space;
  const found: number[] = [];
  for (const pid of (await readdir("/proc")).map(Number).filter(Number.isInteger))
    if (await matches(pid).catch(() => false)) found.push(pid);
  return found;
}

/** Equal for two processes only if a pid means the same to both. Containers can share a host name and not pids. */
export async function processSpace(): Promise<string> {
  if (!IS_LINUX) return hostname();
  const boot = await readFile("/proc/sys/kernel/random/boot_id", "utf8");
  return `${boot.trim()} ${await readlink("/proc/self/ns/pid")}`;
}
