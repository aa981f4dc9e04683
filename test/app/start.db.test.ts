import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, it } from "vitest";
import { encodeId } from "../../src/api/relay/node.js";
import { runBuild } from "../../src/app/build/pipeline.js";
import { planStart } from "../../src/app/build/start-plan.js";
import { noProgress } from "../../src/core/progress.js";
import { buildSettings } from "../../src/core/settings/build.js";
import { cliJson, scratchFolder, spawnCli } from "../support/cli.js";
import { neo4jEnvironment, runCypher, wipeDatabase } from "../support/neo4j.js";
import { startTestServer, type TestServer } from "../support/server.js";

const spins = join(scratchFolder(), "spins.csv");
const ARTISTS = ["Low", "Ride", "Slowdive", "Lush", "LUSH"];
const request = {
  inputs: { spins: [spins] },
  settings: buildSettings.parse({}),
  sample: false,
  force: false,
  workDirectory: scratchFolder(),
  progress: noProgress,
  onIngested: () => {},
};
let server: TestServer;
let good: string;

function writeLog(tracks: number): void {
  const rows = Array.from(
    { length: tracks },
    (_, at) => `K${at % 2},${ARTISTS[at % 5]},Song ${at},${1 + ((at * 7) % 40)},7`,
  );
  writeFileSync(spins, ["station,artist,title,spins,days", ...rows].join("\n"));
}
const activeId = async () => (await server.store.state()).activeBuildId!;
const artists = async () =>
  (await runCypher("MATCH (a:Artist) RETURN a.name AS name ORDER BY name")).map(({ name }) => name);

async function plan(changes: Partial<typeof request> = {}) {
  const id = await activeId();
  const active = (await server.store.listBuilds()).find((build) => build.id === id)!;
  return planStart(server.store, active, { ...request, ...changes });
}

/** Runs `start` until it serves. Returns what it said. */
async function start(...args: string[]): Promise<string> {
  const { child, output, ended } = spawnCli(["start", ...args, "--port", "0"], neo4jEnvironment());
  await expect.poll(() => output.stdout || child.exitCode, { timeout: 60_000 }).toBeTruthy();
  child.kill("SIGTERM");
  expect(await ended).toMatchObject({ code: 0 });
  return output.stderr;
}

async function edit(mutation: string): Promise<string> {
  await server.serving.settle();
  const query = `mutation { made: ${mutation} { rule { id } userErrors { message } } }`;
  const { made } = await server.query(query, {}, await server.token());
  expect(made.userErrors).toEqual([]);
  return made.rule.id;
}

// These tests follow one installation through its life, in order.
beforeAll(async () => {
  await wipeDatabase();
  server = await startTestServer();
  writeLog(200);
  ({ id: good } = await runBuild(server.store, request));
});
afterAll(() => server.close());

it("keeps a rollback through a restart on the same files, and through training", async () => {
  writeLog(220);
  await start("--spins", spins);
  const bad = await activeId();
  expect(bad).not.toBe(good);
  await server.store.activate(good);
  expect(await start("--spins", spins, "--force")).toMatch(
    new RegExp(`${bad}.*rolled back.*The active build is ${good}`, "s"),
  );
  expect(await activeId()).toBe(good);

  // Neither the active build nor the one before it now tells that the rejected one has served.
  await runCypher("MATCH (state:HorotoneState) SET state.previousBuildId = null");
  expect((await plan()).rejected?.id).toBe(bad);
  await cliJson(["train"], neo4jEnvironment());
  expect((await plan()).rejected).toEqual({ id: bad, by: "rollback" });
  expect((await plan({ settings: buildSettings.parse({ rank: 8 }) })).rejected).toBeUndefined();
});

it("builds new files, and files whose build was only replaced", async () => {
  const replaced = readFileSync(spins);
  await runBuild(server.store, request);
  writeLog(210);
  expect(await plan()).toEqual({ inputsChanged: true, waiting: 0 });
  await runBuild(server.store, request);
  writeFileSync(spins, replaced);
  expect(await plan()).toEqual({ inputsChanged: true, waiting: 0 });
});

it("does not build again what the gate held back, unless forced", async () => {
  writeLog(30);
  await expect(runBuild(server.store, request)).rejects.toMatchObject({ code: "BUILD_HELD_BACK" });
  expect((await plan()).rejected?.by).toBe("gate");
  expect((await plan({ force: true })).rejected).toBeUndefined();
});

it("applies a waiting merge and split once, but builds for no block", async () => {
  writeLog(210);
  const [low, ride, lush] = ["low", "ride", "lush"].map((key) => encodeId("Artist", key));
  await edit(`entityBlock(id: "${low}", reason: "test")`);
  expect(await plan()).toEqual({ inputsChanged: false, waiting: 0 });
  const merge = await edit(`entityMerge(id: "${ride}", into: "${low}", reason: "test")`);
  const { node } = await server.query(`{ node(id: "${lush}") { ... on Artist { aliases } } }`);
  await edit(`entitySplit(id: "${lush}", alias: "${node.aliases[0]}", reason: "test")`);
  const before = await activeId();

  expect(await start()).toMatch(/will apply 2 editorial corrections. Give `start` the logs/);
  await server.store.withBuildLock(async () =>
    expect(await start("--spins", spins)).toContain(`The active build is ${before}`),
  );
  expect(await start("--spins", spins)).toContain("Building, to apply 2 editorial corrections");
  expect(await artists()).toEqual(["LUSH", "Low", "Lush", "Slowdive"]);
  expect(await plan()).toEqual({ inputsChanged: false, waiting: 0 });

  const corrected = await activeId();
  await server.store.activate(before);
  expect((await plan()).rejected).toEqual({ id: corrected, by: "rollback" });
  await edit(`ruleUndo(id: "${merge}", reason: "test")`);
  expect(await plan()).toEqual({ inputsChanged: false, waiting: 1 });
  await server.store.activate(corrected);
  expect(await plan()).toEqual({ inputsChanged: false, waiting: 1 });
});

it("builds again, with the corrections in force, when the active build is damaged", async () => {
  await runCypher(
    "MATCH (chunk:HorotoneChunk) WHERE chunk.id STARTS WITH $id SET chunk.data = left(chunk.data, 9)",
    {
      id: await activeId(),
    },
  );
  const { id } = await runBuild(server.store, request);
  expect(await activeId()).toBe(id);
  expect(await artists()).toEqual(["LUSH", "Low", "Lush", "Ride", "Slowdive"]);
});
