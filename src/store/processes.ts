import { execFile } from "node:child_process";
import { readFile, readlink } from "node:fs/promises";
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

/** Equal for two processes only if a pid means the same to both. Containers can share a host name and not pids. */
export async function processSpace(): Promise<string> {
  if (!IS_LINUX) return hostname();
  const boot = await readFile("/proc/sys/kernel/random/boot_id", "utf8");
  return `${boot.trim()} ${await readlink("/proc/self/ns/pid")}`;
}
