import { existsSync } from "node:fs";
import { mkdir, readFile, realpath } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { lock } from "proper-lockfile";
import { HorotoneError } from "../../core/errors.js";
import type { ManagedSettings } from "../../core/settings/database.js";
import { Database, type Credentials } from "../database.js";
import { NEO4J_VERSION } from "./install.js";
import { launch, LOOPBACK } from "./launch.js";
import { isServing, readRecord, type ServerRecord } from "./record.js";

const POLL_MS = 100;
const START_TIMEOUT_MS = 300_000;
/** After this the server is killed, which is safe: it replays its log at the next start. */
const STOP_TIMEOUT_MS = 60_000;

export interface ServerStatus {
  running: boolean;
  pid: number | null;
  uri: string | null;
  version: string;
  folder: string;
}

function credentialsOf({ port, password }: ServerRecord): Credentials {
  return { uri: `bolt://${LOOPBACK}:${port}`, username: "neo4j", password, database: "neo4j" };
}

/** The real path, so that two spellings of one home recognise the same process. */
async function folderOf(home: string): Promise<string> {
  const folder = join(home, "neo4j");
  return existsSync(folder) ? realpath(folder) : folder;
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
  const lines = await readFile(join(logs, "neo4j.log"), "utf8").catch(() => "");
  const cause = lines.split("\n").findLast((line) => /ERROR|^Caused by/.test(line)) ?? "";
  return new HorotoneError(
    "STORE_UNAVAILABLE",
    `Neo4j ${problem}. Its logs are in ${logs}.\n${cause}`.trim(),
  );
}

/**
 * Waits until a query succeeds, since an open port is not enough. Returns the reason instead if the database has
 * failed inside a live server, as it does when the disk is full.
 */
async function waitUntilReady(folder: string, record: ServerRecord): Promise<string | undefined> {
  const database = new Database(credentialsOf(record));
  const system = new Database({ ...credentialsOf(record), database: "system" });
  const deadline = Date.now() + START_TIMEOUT_MS;
  try {
    while (!(await database.answers())) {
      const [failure] = await system.read<{ reason: string }>("read/failure").catch(() => []);
      if (failure) return failure.reason;
      if (!(await isServing(folder, record.pid))) throw await startFailure(folder, "stopped while starting");
      if (Date.now() > deadline) throw await startFailure(folder, "does not answer");
      await sleep(POLL_MS);
    }
    return undefined;
  } finally {
    await Promise.all([database.close(), system.close()]);
  }
}

async function terminate(folder: string, pid: number | undefined): Promise<void> {
  if (!(await isServing(folder, pid))) return;
  process.kill(pid!, "SIGTERM");
  const deadline = Date.now() + STOP_TIMEOUT_MS;
  while (await isServing(folder, pid)) {
    if (Date.now() > deadline) process.kill(pid!, "SIGKILL");
    await sleep(POLL_MS);
  }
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
    const record = await exclusively(folder, async () => {
      await terminate(folder, failed?.pid);
      const known = await readRecord(folder);
      return known && (await isServing(folder, known.pid)) ? known : launch(folder, known, settings, note);
    });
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
  const running = await isServing(folder, record?.pid);
  const uri = record ? credentialsOf(record).uri : null;
  return { running, pid: running ? record!.pid! : null, uri, version: NEO4J_VERSION, folder };
}

/** Stops the home's server, if it is running, and waits until it has gone. */
export async function stopServer(home: string): Promise<void> {
  const folder = await folderOf(home);
  if (!existsSync(folder)) return;
  await exclusively(folder, async () => terminate(folder, (await readRecord(folder))?.pid));
}
