import { spawn } from "node:child_process";
import { randomBytes, randomInt } from "node:crypto";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { mkdir, open, rm, writeFile } from "node:fs/promises";
import { createServer } from "node:net";
import { join } from "node:path";
import getPort from "get-port";
import type { ManagedSettings } from "../../core/settings/database.js";
import { runProgram } from "../processes.js";
import { installJars, NEO4J_VERSION } from "./install.js";
import { findJava } from "./java.js";
import { OWNER_ONLY, writeRecord, type ServerRecord } from "./record.js";

export const LOOPBACK = "127.0.0.1";
/** Below the ports that systems lend to outgoing connections, so that ours is still free at the next start. */
const PORTS = { from: 17_000, to: 30_000 };

/** Without the opened packages, Neo4j's page cache falls back on copying every page that it reads or writes. */
const JAVA_OPTIONS = [
  "-XX:+UseParallelGC",
  "-XX:+UnlockExperimentalVMOptions",
  "-XX:+TrustFinalNonStaticFields",
  ...["java.nio", "java.io", "sun.nio.ch"].map((name) => `--add-opens=java.base/${name}=ALL-UNNAMED`),
];

function configuration(port: number, pageCacheMb: number): string {
  return `# Horotone rewrites this file at every start.
server.default_listen_address=${LOOPBACK}
server.bolt.listen_address=${LOOPBACK}:${port}
server.bolt.advertised_address=${LOOPBACK}:${port}
server.http.enabled=false
server.memory.pagecache.size=${pageCacheMb}m
dbms.usage_report.enabled=false
client.allow_telemetry=false
dbms.security.allow_csv_import_from_file_urls=false
db.tx_log.preallocate=false
db.tx_log.rotation.retention_policy=keep_none
# Bounds the replay after a kill.
db.checkpoint.interval.time=30s
# Otherwise a clean stop takes ten seconds.
internal.dbms.bolt.netty_server_shutdown_quiet_period=0
`;
}

function environmentOf(folder: string): NodeJS.ProcessEnv {
  // Without a UTF-8 locale, Java cannot open a path that has an accent in it.
  return { NEO4J_HOME: folder, NEO4J_CONF: join(folder, "conf"), LC_ALL: "C.UTF-8" };
}

/** The password goes through an argument file, which keeps it out of the process list. */
async function setInitialPassword(
  java: string,
  jars: string,
  folder: string,
  password: string,
): Promise<void> {
  const path = join(folder, "password.args");
  await writeFile(path, `org.neo4j.cli.AdminTool dbms set-initial-password ${password}`, {
    mode: OWNER_ONLY,
  });
  try {
    await runProgram(java, ["-XX:TieredStopAtLevel=1", "-cp", join(jars, "*"), `@${path}`], {
      env: environmentOf(folder),
    });
  } finally {
    await rm(path);
  }
}

/** Starts a server that outlives this process, on the port and with the password of `previous`. */
export async function launch(
  folder: string,
  previous: ServerRecord | undefined,
  settings: ManagedSettings,
  note: (line: string) => void,
): Promise<ServerRecord> {
  const java = await findJava(settings.javaCommand, note);
  const jars = await installJars(settings.downloadCache, note);
  const anyPort = Array.from({ length: 20 }, () => randomInt(PORTS.from, PORTS.to));
  const port = previous && (await isFree(previous.port)) ? previous.port : await getPort({ port: anyPort });
  if (previous && port !== previous.port) note(`Port ${previous.port} is taken, so Neo4j moves to ${port}.`);
  const record = { port, password: previous?.password ?? randomBytes(24).toString("hex") };
  await writeRecord(folder, record);

  note(`Starting Neo4j ${NEO4J_VERSION} on ${LOOPBACK}:${port}. It runs until \`horotone db stop\`.`);
  const halfMemoryMb = Math.floor(settings.databaseMemoryMb / 2);
  for (const part of ["conf", "logs"]) await mkdir(join(folder, part), { recursive: true });
  await writeFile(join(folder, "conf", "neo4j.conf"), configuration(port, halfMemoryMb));
  if (!existsSync(join(folder, "data", "dbms", "auth.ini"))) {
    await setInitialPassword(java, jars, folder, record.password);
  }

  const log = await open(join(folder, "logs", "console.log"), "w");
  try {
    const virtualMachine = [
      `-Xms${halfMemoryMb}m`,
      `-Xmx${halfMemoryMb}m`,
      ...JAVA_OPTIONS,
      ...settings.javaOptions,
      "-cp",
      join(jars, "*"),
    ];
    const entry = [
      "org.neo4j.server.CommunityEntryPoint",
      `--home-dir=${folder}`,
      `--config-dir=${folder}/conf`,
    ];
    const server = spawn(java, [...virtualMachine, ...entry], {
      cwd: folder,
      env: environmentOf(folder),
      detached: true,
      stdio: ["ignore", log.fd, log.fd],
    });
    server.unref();
    await once(server, "spawn");
    await writeRecord(folder, { ...record, pid: server.pid });
    return { ...record, pid: server.pid };
  } finally {
    await log.close();
  }
}

/** get-port cannot tell: it withholds a port for a while after it has handed it out. */
function isFree(port: number): Promise<boolean> {
  return new Promise((resolve) => {
    const probe = createServer().once("error", () => resolve(false));
    probe.listen(port, LOOPBACK, () => probe.close(() => resolve(true)));
  });
}
