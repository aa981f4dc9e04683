import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { afterAll, beforeAll, expect, it, vi } from "vitest";
import { packagePath } from "../../src/core/package-path.js";
import { runQuery } from "../../src/store/analyst/run-query.js";
import { Lease } from "../../src/store/lease.js";
import type { Store } from "../../src/store/open-store.js";
import { readState } from "../../src/store/state.js";
import { activateBuild } from "../../src/store/writing/activation.js";
import { cliJson, runCli, scratchFolder, spawnCli } from "../support/cli.js";
import { neo4jEnvironment, openTestStore, runCypher, wipeDatabase } from "../support/neo4j.js";
import { leftovers, publicView } from "./inspect.js";

const env = neo4jEnvironment();
const spins = `${scratchFolder()}/spins.csv`;
const BUILD = ["build", "--spins", spins, "--keep-builds", "1", "--threads", "1"];
let store: Store;

function killedAt(statement: string) {
  const preload = pathToFileURL(packagePath("test/store/kill-at.mjs"));
  return { ...env, KILL_AT: statement, NODE_OPTIONS: `--import ${preload.href}` };
}

async function serving() {
  const { activeBuildId } = await store.state();
  return { activeBuildId, links: (await store.readSnapshot(activeBuildId!)).links, view: await publicView() };
}

beforeAll(async () => {
  const rows = Array.from(
    { length: 120 },
    (_, n) => `S${n % 3},Artist ${n % 7},Song ${n % 40},${1 + ((n * n) % 23)},30`,
  );
  writeFileSync(spins, ["station,artist,title,spins,days", ...rows].join("\n"));
  await wipeDatabase();
  store = await openTestStore();
  for (let builds = 0; builds < 2; builds++) await cliJson(BUILD, env);
});
afterAll(() => store.close());

it.each([
  "write/begin-build",
  "write/links/spins-artist",
  "write/chunks",
  "write/vectors",
  "write/finish-build",
  "write/point-to-build",
])("still serves the last build after kill -9 at %s", async (statement) => {
  const before = await serving();
  expect((await runCli(BUILD, killedAt(statement))).code).toBeNull();
  expect(await serving()).toEqual(before);
});

it("cleans up at the next build after kill -9 while pruning", async () => {
  const { activeBuildId } = await store.state();
  expect((await runCli(BUILD, killedAt("delete/entities"))).code).toBeNull();
  expect((await serving()).activeBuildId).not.toBe(activeBuildId);
  expect(await leftovers()).not.toEqual([]);
  await cliJson(BUILD, env);
  expect(await leftovers()).toEqual([]);
});

it.each([
  ["write/point-to-build", "undoes"],
  ["write/unpublish#2", "finishes"],
])("after kill -9 at %s of a switch in steps, the next command %s it", async (statement, outcome) => {
  const from = await serving();
  const { previousBuildId } = await readState(store.database);
  await store.activate(previousBuildId!);
  const to = await serving();
  await store.activate(from.activeBuildId!);

  const script = `
    import { Database } from "./dist/store/database.js";
    import { Lease } from "./dist/store/lease.js";
    import { activateBuild } from "./dist/store/writing/activation.js";
    const { NEO4J_URI: uri, NEO4J_PASSWORD: password } = process.env;
    const database = new Database({ uri, password, username: "neo4j", database: "neo4j" });
    await Lease.hold(database, (lease) => activateBuild(lease, "${previousBuildId}", 0));`;
  const options = { cwd: packagePath(""), env: killedAt(statement) };
  expect(spawnSync(process.execPath, ["--input-type=module", "-e", script], options).signal).toBe("SIGKILL");
  const expected = outcome === "undoes" ? from : to;
  const belowTracks = (view: typeof from.view) => view.filter(({ labels }) => String(labels) !== "Track");
  expect(await publicView()).not.toEqual(expected.view);
  expect(belowTracks(await publicView())).toEqual(belowTracks(expected.view));

  await cliJson(["cypher", "RETURN 1"], env);
  expect(await serving()).toEqual(expected);
});

it("keeps `horotone cypher` to one build while a switch in steps comes and goes", async () => {
  const { database } = store;
  const tracks = { text: "MATCH (track:Track) RETURN count(track) AS tracks", parameters: {} };
  const count = async () => (await runQuery(database, tracks, { timeoutSeconds: 60, maxRows: 1 })).rows[0][0];
  const whole = await count();
  const counts = new Set();
  let switching = true;
  const readers = [1, 2, 3].map(async () => {
    while (switching) counts.add(await count());
  });
  await Lease.hold(database, async (lease) => {
    for (let turn = 0; turn < 10; turn++) {
      await activateBuild(lease, (await readState(database)).previousBuildId!, 0);
      await sleep(50);
    }
  }).finally(() => (switching = false));
  await Promise.all(readers);
  expect([...counts]).toEqual([whole]);
});

it("refuses a second build while one is running, even one that is stalled", async () => {
  const first = spawnCli(BUILD, env);
  const held = "MATCH (lease:HorotoneLease) WHERE lease.pid = $pid RETURN lease";
  await vi.waitUntil(async () => (await runCypher(held, { pid: first.child.pid })).length > 0, {
    timeout: 30_000,
    interval: 10,
  });
  first.child.kill("SIGSTOP");
  const second = await runCli(BUILD, env);
  first.child.kill("SIGCONT");
  expect(second).toMatchObject({ code: 1, stderr: expect.stringContaining(`process ${first.child.pid}`) });
  expect((await first.ended).code).toBe(0);
});
