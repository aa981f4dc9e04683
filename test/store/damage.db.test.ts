import { writeFileSync } from "node:fs";
import { afterAll, beforeAll, expect, it, onTestFinished } from "vitest";
import { restoreBackup } from "../../src/store/backup.js";
import type { Store } from "../../src/store/open-store.js";
import { verifyBuild } from "../../src/store/verify.js";
import { cliJson, runCli, scratchFolder } from "../support/cli.js";
import { neo4jEnvironment, openTestStore, runCypher, wipeDatabase } from "../support/neo4j.js";
import { startTestServer, type Json } from "../support/server.js";

const env = neo4jEnvironment();
const spins = `${scratchFolder()}/spins.csv`;
const BUILD = ["build", "--spins", spins, "--threads", "1"];
const DAMAGED = { code: "BUILD_DAMAGED" };
const HARMS = {
  truncated: "SET chunk.data = left(chunk.data, size(chunk.data) / 2)",
  altered:
    "SET chunk.data = CASE left(chunk.data, 1) WHEN 'A' THEN 'B' ELSE 'A' END + substring(chunk.data, 1)",
  emptied: "REMOVE chunk.data",
  deleted: "DELETE chunk",
};
let store: Store;
let good: string;
let newest: string;

/** Harms a chunk, and gives the function that mends it. */
async function harm(id: string, how: keyof typeof HARMS = "truncated"): Promise<() => Promise<void>> {
  const [{ saved }] = await runCypher(
    `MATCH (chunk:HorotoneChunk {id: $id}) WITH chunk, properties(chunk) AS saved ${HARMS[how]} RETURN saved`,
    { id },
  );
  return async () => {
    await store.database.write("write/chunks", { chunks: [saved] });
  };
}

async function serverNow() {
  const server = await startTestServer();
  onTestFinished(() => server.close());
  const readiness = async (): Promise<Json> => (await fetch(`${server.url}/readyz`)).json();
  return { ...server, readiness };
}

beforeAll(async () => {
  const rows = Array.from({ length: 120 }, (_, n) => `S${n % 3},Artist ${n % 7},Song ${n % 40},${1 + n},30`);
  writeFileSync(spins, ["station,artist,title,spins,days", ...rows].join("\n"));
  await wipeDatabase();
  store = await openTestStore();
  good = (await cliJson(BUILD, env)).id;
  newest = (await cliJson(BUILD, env)).id;
});
afterAll(async () => {
  await wipeDatabase();
  await store.close();
});

it.each(Object.keys(HARMS) as (keyof typeof HARMS)[])("finds any kind of chunk that was %s", async (how) => {
  const ids = await runCypher<{ id: string }>(
    `MATCH (chunk:HorotoneChunk) WHERE chunk.id CONTAINS $newest AND chunk.id =~ '.*/(manifest|0/0|1/0|listeners/0)'
     RETURN chunk.id AS id`,
    { newest },
  );
  expect(ids.length).toBeGreaterThan(15);
  for (const { id } of [...ids, { id: `${newest}/2/stations/0` }]) {
    const mend = await harm(id, how);
    const message = expect.stringContaining(id);
    await expect(verifyBuild(store.database, newest).finally(mend)).rejects.toMatchObject({
      ...DAMAGED,
      message,
    });
  }
  await verifyBuild(store.database, newest);
});

it("refuses evidence that is damaged, where it is read on demand", async () => {
  for (const how of ["truncated", "deleted"] as const) {
    const mend = await harm(`${newest}/2/stations/0`, how);
    await expect(store.readStations(newest, [0]).finally(mend)).rejects.toMatchObject(DAMAGED);
  }
});

it("starts on the last good build, says why, and moves on once the damage is mended", async () => {
  const mend = await harm(`${newest}/2/embedding/1/0`);
  onTestFinished(mend);
  const server = await serverNow();
  expect(await server.readiness()).toMatchObject({
    ready: true,
    buildId: good,
    refusedBuild: { id: newest, ...DAMAGED, message: expect.stringContaining("checksum") },
  });
  await mend();
  await expect.poll(server.readiness, { timeout: 30_000 }).toEqual({
    ready: true,
    buildId: newest,
    database: { available: true },
  });
});

it("does not activate a damaged build, and a server keeps its own if one is made active regardless", async () => {
  const server = await serverNow();
  onTestFinished(await harm(`${good}/2/model/1/0`));
  expect(await runCli(["builds", "activate", good], env)).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/^error: Build .* is damaged/),
  });
  const point = async (id: string) => {
    await runCypher("MATCH (state:HorotoneState) SET state.activeBuildId = $id", { id });
  };
  await point(good);
  onTestFinished(() => point(newest));
  await expect(server.serving.settle()).rejects.toMatchObject(DAMAGED);
  expect(await server.readiness()).toMatchObject({
    ready: true,
    buildId: newest,
    refusedBuild: { id: good },
  });
});

it("is not ready, and says why, when no build is whole", async () => {
  for (const id of [good, newest]) onTestFinished(await harm(`${id}/entities/0/0`));
  expect(await (await serverNow()).readiness()).toMatchObject({ ready: false, buildId: null, ...DAMAGED });
});

it("serves without a whole registry of keys, which a rollback or a restore replaces", async () => {
  await harm(`registry/${newest}/manifest`);
  expect(await (await serverNow()).readiness()).toMatchObject({ ready: true, buildId: good });
  await expect(store.readRegistry()).rejects.toMatchObject(DAMAGED);
  await store.activate(good);
  expect(await store.readRegistry()).toBeInstanceOf(Map);

  await harm(`registry/${good}/manifest`);
  await restoreBackup(store.database, { rules: [], audit: [], registry: [["Artist:old", "new"]] });
  expect([...(await store.readRegistry())]).toEqual([["Artist:old", "new"]]);
  expect(await runCypher("MATCH (chunk:HorotoneChunk) WHERE chunk.checksum IS NULL RETURN chunk")).toEqual(
    [],
  );
});
