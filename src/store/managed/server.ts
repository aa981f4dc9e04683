import { existsSync } from "node:fs";
import { mkdir, readFile, realpath } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { lock } from "proper-lockfile";
import { HorotoneError } from "../../core/errors.js";
import type { ManagedSettings } from "../../core/settings/database.js";
import { Database, type Credentials } from "../database.js";
import { hasEnded } from "../processes.js";
import { NEO4J_VERSION } from "./install.js";
import { launch, LOOPBACK } from "./launch.js";
import { readRecord, type ServerRecord } from "./record.js";
import { findServers, terminate } from "./running.js";

const POLL_MS = 100;
const START_TIMEOUT_MS = 300_000;

export interface ServerStatus {
  running: boolean;
  /** It runs, but its home has been moved or deleted since it started. */
  displaced: boolean;
  pid: number | null;
  uri: string | null;
  version: string;
  folder: string;
}

interface LiveServer extends ServerRecord {
  /** This command launched it, so it may be slow to answer but has hardly been suspended. */
  isNew: boolean;
}

function credentialsOf({ port, password }: ServerRecord): Credentials {
  return { uri: `bolt://${LOOPBACK}:${port}`, username: "neo4j", password, database: "neo4j" };
}

/** The real path, so that two spellings of one home recognise the same process. The path need not exist. */
function realPathOf(path: string): Promise<string> {
  return realpath(path).catch(async () => join(await realPathOf(dirname(path)), basename(path)));
}

function folderOf(home: string): Promise<string> {
  return realPathOf(join(home, "neo4j"));
}

/** Lets one command at a time start or stop the server. */
async function exclusively<Result>(folder: string, work: () => Promise<Result>): Promise<Result> {
  const release = await lock(folder, {
    lockfilePath: join(folder, "start.lock"),
    retries: { forever: true, minTimeout: POLL_MS, maxTimeout: POLL_MS },
    // Neo4j's own store lock still keeps a second server out if this process stalls and loses the lock.
    onCompromised: () => {},
  });
  try {
    return await work();
  } finally {
    await release().catch(() => undefined);
  }
}

async function startFailure(folder: string, problem: string): Promise<HorotoneError> {
  const logs = join(folder, "logs");
  const linesOf = async (name: string): Promise<string[]> =>
    (await readFile(join(logs, name), "utf8").catch(() => "")).split("\n");
  // Java refuses a bad option on the console, before Neo4j has a log.
  const cause =
    (await linesOf("console.log")).find((line) => /^(Unrecognized|Invalid|Error)/.test(line)) ??
    (await linesOf("neo4j.log")).findLast((line) => /ERROR|^Caused by/.test(line)) ??
    "";
  return new HorotoneError(
    "STORE_UNAVAILABLE",
    `Neo4j ${problem}. Its logs are in ${logs}.\n${cause}`.trim(),
  );
}

/**
 * Waits until a query succeeds, since an open port is not enough. Returns the reason instead if the database has
 * failed inside a live server, as it does when the disk is full.
 */
async function waitUntilReady(folder: string, record: LiveServer): Promise<string | undefined> {
  const database = new Database(credentialsOf(record));
  const system = new Database({ ...credentialsOf(record), database: "system" });
  const deadline = Date.now() + START_TIMEOUT_MS;
  try {
    while (!(await database.answers())) {
      if (database.silent && !record.isNew) {
        const message = `Neo4j (pid ${record.pid}) is running but not answering, and may be suspended. \`horotone db stop\` ends it.`;
        throw new HorotoneError("STORE_UNAVAILABLE", message);
      }
      const [failure] = await system.read<{ reason: string }>("read/failure").catch(() => []);
      if (failure) return failure.reason;
      if (await hasEnded(record.pid!)) throw await startFailure(folder, "stopped while starting");
      if (Date.now() > deadline) throw await startFailure(folder, "does not answer");
      await sleep(POLL_MS);
    }
    return undefined;
  } finally {
    await Promise.all([database.close(), system.close()]);
  }
}

/** The record of the folder's server, which is launched unless it runs. One that is displaced or `failed` is ended. */
async function ensureRunning(
  folder: string,
  failed: ServerRecord | undefined,
  settings: ManagedSettings,
  note: (line: string) => void,
): Promise<LiveServer> {
  const known = await readRecord(folder);
  for (const server of await findServers(folder, known?.pid)) {
    if (known && !server.displaced && server.pid !== failed?.pid)
      return { ...known, pid: server.pid, isNew: false };
    if (server.displaced) note(`Stopping the Neo4j (pid ${server.pid}) whose home was moved or deleted.`);
    await terminate(server);
  }
  return { ...(await launch(folder, known, settings, note)), isNew: true };
}

/** Starts the home's server unless it is running, and waits until it answers. A failed one is restarted once. */
export async function startServer(
  settings: ManagedSettings & { home: string },
  note: (line: string) => void,
): Promise<Credentials> {
  await mkdir(join(settings.home, "neo4j"), { recursive: true, mode: 0o700 }).catch((cause: Error) => {
    throw new HorotoneError("BAD_CONFIGURATION", `Cannot use ${settings.home} as home: ${cause.message}`);
  });
  const folder = await folderOf(settings.home);
  for (let failed: ServerRecord | undefined; ;) {
    const record = await exclusively(folder, () => ensureRunning(folder, failed, settings, note));
    const failure = await waitUntilReady(folder, record);
    if (failure === undefined) return credentialsOf(record);
    if (failed) throw await startFailure(folder, `has failed (${failure})`);
    note(`Neo4j has failed (${failure}), and is being restarted.`);
    failed = record;
  }
}

export async function serverStatus(home: string): Promise<ServerStatus> {
  const folder = await folderOf(home);
  const record = await readRecord(folder);
  const server = (await findServers(folder, record?.pid)).at(0);
  const uri = record ? credentialsOf(record).uri : null;
  return {
    running: server !== undefined,
    displaced: server?.displaced ?? false,
    pid: server?.pid ?? null,
    uri,
    version: NEO4J_VERSION,
    folder,
  };
}

/** Stops the home's server, if it is running, and waits until it has gone. */
export async function stopServer(home: string): Promise<void> {
  const folder = await folderOf(home);
  const stop = async (): Promise<void> => {
    for (const server of await findServers(folder, (await readRecord(folder))?.pid)) await terminate(server);
  };
  await (existsSync(folder) ? exclusively(folder, stop) : stop());
}
