import { spawn, spawnSync } from "node:child_process";
import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, describe, expect, it, onTestFinished, vi } from "vitest";
import { databaseSettings } from "../../src/core/settings/database.js";
import { NEO4J_VERSION } from "../../src/store/managed/install.js";
import { findJava } from "../../src/store/managed/java.js";
import { serverStatus, stopServer } from "../../src/store/managed/server.js";
import { openStore, type Store } from "../../src/store/open-store.js";
import { commandLine, hasEnded } from "../../src/store/processes.js";
import { cliJson, runCli, scratchFolder } from "../support/cli.js";
import { SHORT_LIVED_JAVA } from "../support/neo4j-setup.js";
import { neo4jEnvironment } from "../support/neo4j.js";
import { syntheticEvidence, writeBuild } from "./synthetic-build.js";

const hasPrlimit = spawnSync("prlimit", ["--version"]).status === 0;

// These steps follow one server through its life, so they run in order.
describe("the managed server", () => {
  const home = mkdtempSync(join(tmpdir(), "horotone tëst "));
  const env = {
    HOROTONE_HOME: home,
    HOROTONE_DATABASE_MEMORY_MB: "1024",
    HOROTONE_JAVA_OPTIONS: SHORT_LIVED_JAVA,
  };
  const evidence = syntheticEvidence(1);
  let store: Store;
  let uri: string;

  const release = (id: string) =>
    store.withBuildLock(async (writer) => {
      await writeBuild(writer, id, evidence);
      await writer.activate(id);
    });

  afterAll(async () => {
    await store?.close();
    await stopServer(home);
    rmSync(home, { recursive: true });
  });

  it("starts once for commands that race, beside another home's server", async () => {
    const started = await Promise.all([1, 2, 3].map(() => cliJson(["db", "start"], env)));
    expect(started).toEqual(Array(3).fill(await serverStatus(home)));
    expect(started[0].running).toBe(true);
    uri = started[0].uri;
    expect(uri).toMatch(/^bolt:\/\/127\.0\.0\.1:/);
    expect(uri).not.toBe(neo4jEnvironment().NEO4J_URI);
  });

  it("keeps its password from other users", async () => {
    const { password } = await cliJson(["db", "credentials"], env);
    expect(password).toHaveLength(48);
    expect(statSync(join(home, "neo4j", "server.json")).mode & 0o777).toBe(0o600);
    expect(statSync(join(home, "neo4j")).mode & 0o777).toBe(0o700);
    expect(await commandLine((await serverStatus(home)).pid!)).not.toContain(password);
  });

  it("is not waited for while it is suspended", async () => {
    const { pid } = await serverStatus(home);
    process.kill(pid!, "SIGSTOP");
    onTestFinished(() => void process.kill(pid!, "SIGCONT"));
    const began = Date.now();
    const results = await Promise.all(["credentials", "start"].map((name) => runCli(["db", name], env)));
    expect(results).toMatchObject(
      Array(2).fill({ code: 1, stderr: expect.stringContaining("not answering") }),
    );
    expect(Date.now() - began).toBeLessThan(15_000);
  });

  it("fails reads after a kill, then comes back on its port with its data", async () => {
    store = await openStore({ ...databaseSettings.parse({}), home }, () => {});
    await release("a");
    process.kill((await serverStatus(home)).pid!, "SIGKILL");
    await vi.waitUntil(async () => !(await serverStatus(home)).running, 10_000);
    await expect(store.state()).rejects.toMatchObject({ code: "STORE_UNAVAILABLE" });

    const { password } = JSON.parse(readFileSync(join(home, "neo4j", "server.json"), "utf8"));
    const early = await openStore(
      { ...databaseSettings.parse({ neo4jUri: uri, neo4jPassword: password }), home },
      () => {},
    );
    expect(await cliJson(["db", "start"], env)).toMatchObject({ uri });
    expect((await early.state()).activeBuildId).toBe("a");
    expect(await store.readEvidence("a")).toEqual(evidence);
    await early.close();
  });

  it.runIf(hasPrlimit)("loses nothing when the disk refuses its writes", async () => {
    const before = await store.readSnapshot("a");
    const log = statSync(join(home, "neo4j/data/transactions/neo4j/neostore.transaction.db.0"));
    spawnSync("prlimit", ["--pid", String((await serverStatus(home)).pid), `--fsize=${log.size + 100_000}`]);
    const build = await runCli(["build", "--sample"], env);
    expect(build).toMatchObject({ code: 1, stderr: expect.stringContaining("disk space") });

    expect((await runCli(["db", "start"], env)).stderr).toContain("is being restarted");
    expect(await store.readSnapshot("a")).toEqual(before);
    await release("b");
    expect((await store.listBuilds()).map(({ id }) => id)).toEqual(["b", "a"]);
  });

  it("is not the server of a copy of its home", async () => {
    const copy = { ...env, HOROTONE_HOME: scratchFolder() };
    cpSync(join(home, "neo4j", "server.json"), join(copy.HOROTONE_HOME, "neo4j", "server.json"));
    expect(await cliJson(["db", "stop"], copy)).toMatchObject({ running: false });
    expect(await serverStatus(home)).toMatchObject({ running: true, displaced: false });
  });

  it("follows a move of its home, with its port and its data", async () => {
    const moved = { ...env, HOROTONE_HOME: join(scratchFolder(), "moved") };
    const { pid } = await serverStatus(home);
    renameSync(home, moved.HOROTONE_HOME);
    try {
      for (const place of [env, moved])
        expect(await cliJson(["db", "status"], place)).toMatchObject({ running: true, displaced: true, pid });
      expect(await cliJson(["db", "start"], moved)).toMatchObject({ displaced: false, uri });
      expect([await hasEnded(pid!), existsSync(home)]).toEqual([true, false]);
      expect((await cliJson(["builds"], moved)).map(({ id }: { id: string }) => id)).toEqual(["b", "a"]);
    } finally {
      renameSync(moved.HOROTONE_HOME, home);
    }
  });

  it("stops after a move to another disk, which copies and deletes", async () => {
    const { pid } = await serverStatus(home);
    const aside = join(scratchFolder(), "aside");
    renameSync(home, aside);
    cpSync(aside, home, { recursive: true });
    rmSync(aside, { recursive: true });
    expect(await cliJson(["db", "stop"], env)).toMatchObject({ running: false });
    expect(await hasEnded(pid!)).toBe(true);
  });

  it("says why Java would not start it", async () => {
    const { stderr } = await runCli(["db", "start"], { ...env, HOROTONE_JAVA_OPTIONS: "-XX:+NoSuchOption" });
    expect(stderr).toMatch(/stopped while starting.*Unrecognized VM option 'NoSuchOption'/s);
    expect(await cliJson(["db", "start"], env)).toMatchObject({ running: true, uri });
  });

  it("stops, and stays stopped when asked its status", async () => {
    await cliJson(["db", "stop"], env);
    expect(await cliJson(["db", "status"], env)).toMatchObject({ running: false, pid: null, uri });
  });
});

it("never signals a process that has taken over the server's pid", async () => {
  const bystander = spawn("sleep", ["60"]);
  const home = scratchFolder();
  mkdirSync(join(home, "neo4j"));
  writeFileSync(
    join(home, "neo4j", "server.json"),
    JSON.stringify({ formatVersion: 1, port: 1, password: "", pid: bystander.pid }),
  );
  await stopServer(home);
  expect(await commandLine(bystander.pid!)).toContain("sleep");
  bystander.kill();
});

describe("the search for Java", () => {
  const which = (name: string) =>
    spawnSync("sh", ["-c", `command -v ${name}`], { encoding: "utf8" }).stdout.trim();
  const failure = async (env: Record<string, string>) =>
    (await runCli(["db", "start"], { HOROTONE_DOWNLOAD_CACHE: scratchFolder(), ...env })).stderr;

  it("says what to install when Java or Maven is missing", async () => {
    const PATH = scratchFolder();
    expect(await failure({ PATH })).toMatch(
      /Java .* was not found.*17 or 21.*apt install.*export PATH.*docker-compose.yml/s,
    );
    expect(await failure({ PATH, HOROTONE_JAVA_COMMAND: which("java") })).toMatch(/Maven .* was not found/);
  });

  it("gives a bad JAVA_HOME as the reason for a failed download", async () => {
    expect(await failure({ JAVA_HOME: scratchFolder() })).toMatch(/could not be downloaded.*JAVA_HOME/);
  });

  it("takes the Java of JAVA_HOME where the one on the PATH does not run", async () => {
    const java = await findJava("java", () => {});
    const folder = scratchFolder();
    writeFileSync(join(folder, "java"), "#!/bin/sh\nexit 1\n", { mode: 0o755 });
    onTestFinished(() => void vi.unstubAllEnvs());
    vi.stubEnv("PATH", `${folder}:${process.env.PATH}`);
    vi.stubEnv("JAVA_HOME", join(java, "../.."));
    expect(await findJava("java", () => {})).toBe(java);
    vi.stubEnv("JAVA_HOME", folder);
    await expect(findJava("java", () => {})).rejects.toThrow(/`java`\) failed.*\n.*JAVA_HOME/);
  });
});

it("is the version that docker-compose.yml runs", () => {
  expect(readFileSync("docker-compose.yml", "utf8")).toContain(`image: neo4j:${NEO4J_VERSION}-community`);
});
