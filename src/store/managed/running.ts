import { setTimeout as sleep } from "node:timers/promises";
import { HorotoneError } from "../../core/errors.js";
import { commandLine, hasEnded, processIds, workingFolder } from "../processes.js";

const POLL_MS = 100;
/** After this the server is killed, which is safe: it replays its log at the next start. */
const STOP_TIMEOUT_MS = 60_000;
/** The end of the command line that `launch` gives, which Neo4j's own scripts do not. */
const LAUNCHED = /\/neo4j-[\d.]+\/\* org\.neo4j\.server\.CommunityEntryPoint --home-dir=(.+) --config-dir=/s;

export interface RunningServer {
  pid: number;
  /** Its folder was moved or deleted after it started, so the paths by which it opens files are wrong. */
  displaced: boolean;
}

/**
 * A server's command line keeps the path at which it started, while its working folder follows a move. A copy of a
 * home has the record of a server for which neither is the copy. A move between disks is a copy and a deletion.
 */
async function asServerOf(
  folder: string,
  pid: number,
  isRecorded: boolean,
): Promise<RunningServer | undefined> {
  const startedIn = LAUNCHED.exec(await commandLine(pid))?.[1];
  if (startedIn === undefined) return undefined;
  const runsIn = await workingFolder(pid).catch(() => startedIn);
  const isOurs = startedIn === folder || runsIn === folder || (runsIn === null && isRecorded);
  return isOurs ? { pid, displaced: runsIn !== startedIn } : undefined;
}

/** The live servers of a folder. The recorded id is only a hint: it may have been reused, copied or deleted. */
export async function findServers(folder: string, recordedPid: number | undefined): Promise<RunningServer[]> {
  const recorded = recordedPid === undefined ? undefined : await asServerOf(folder, recordedPid, true);
  if (recorded && !recorded.displaced) return [recorded];
  const others = (await processIds("java")).filter((pid) => pid !== recordedPid);
  const found = await Promise.all(others.map((pid) => asServerOf(folder, pid, false)));
  return [recorded, ...found].filter((server) => server !== undefined);
}

function signal(pid: number, name: NodeJS.Signals): void {
  try {
    process.kill(pid, name);
  } catch (cause) {
    if ((cause as NodeJS.ErrnoException).code === "ESRCH") return;
    const message = `Neo4j (pid ${pid}) cannot be stopped by this user, and is still running.`;
    throw new HorotoneError("BAD_CONFIGURATION", message, { cause });
  }
}

/** Waits until it has gone. A displaced server is killed: a clean stop would write to whatever is at its old path. */
export async function terminate({ pid, displaced }: RunningServer): Promise<void> {
  signal(pid, displaced ? "SIGKILL" : "SIGTERM");
  // A suspended process would not act on SIGTERM.
  signal(pid, "SIGCONT");
  const deadline = Date.now() + STOP_TIMEOUT_MS;
  while (!(await hasEnded(pid))) {
    if (Date.now() > deadline) signal(pid, "SIGKILL");
    await sleep(POLL_MS);
  }
}
