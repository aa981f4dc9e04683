import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { afterAll, beforeEach, describe, expect, it, onTestFinished } from "vitest";
import { COMMIT, type Line } from "../../bench/api/relay.js";
import { databaseSettings } from "../../src/core/settings/database.js";
import type { Rule } from "../../src/editorial/rule.js";
import { restoreBackup } from "../../src/store/backup.js";
import { appendChange, readRules } from "../../src/store/editorial.js";
import { openStore } from "../../src/store/open-store.js";
import { relayToNeo4j } from "../api/relay-to-neo4j.js";
import { scratchFolder } from "../support/cli.js";
import { openTestStore, runCypher, wipeDatabase } from "../support/neo4j.js";
import { startSampleServer } from "../support/server.js";
import { publicView } from "./inspect.js";
import { syntheticEvidence, writeBuild } from "./synthetic-build.js";

const CLAIM = "SET lease += $claim";
const evidence = syntheticEvidence(1);

/** What becomes of a request that the relay has caught. */
const FATES = {
  "its reply is lost in a reset": ({ client, database }: Line, bytes: Buffer) => {
    database.write(bytes);
    client.resetAndDestroy();
  },
  "its reply is lost in silence": ({ database }: Line, bytes: Buffer) => void database.write(bytes),
  "it never arrives": () => {},
};

async function throughRelay() {
  const relay = await relayToNeo4j();
  const settings = { neo4jUri: relay.uri, neo4jPassword: relay.environment.NEO4J_PASSWORD };
  const store = await openStore({ ...databaseSettings.parse(settings), home: scratchFolder() }, () => {});
  onTestFinished(() => store.close());
  return { relay, store };
}

async function directly() {
  const store = await openTestStore();
  onTestFinished(() => store.close());
  return store;
}

beforeEach(wipeDatabase);
afterAll(wipeDatabase);

describe("a pool of spoilt connections", () => {
  it.each(["forgotten", "dropped"] as const)("is replaced when they are %s", async (how) => {
    const { relay, store } = await throughRelay();
    const chunks = [{ id: "x", data: "y", checksum: 1 }];
    for (const work of [() => store.database.write("write/chunks", { chunks }), () => store.state()]) {
      await Promise.all(Array.from({ length: 10 }, () => store.state()));
      relay.spoil(how);
      const began = performance.now();
      await work();
      expect(performance.now() - began).toBeLessThan(5000);
    }
    expect(await store.database.read("read/chunks", { ids: ["x"] })).toEqual(chunks);
  });
});

it("runs a long query once, to its end", async () => {
  const { store } = await throughRelay();
  let attempts = 0;
  const slow =
    "WITH timestamp() + 4500 AS end UNWIND range(1, 100000) AS a UNWIND range(1, 100000) AS b WITH b, end WHERE datetime.realtime().epochMillis > end + b % 2 RETURN 1 AS one LIMIT 1";
  const running = store.database.inSession("READ", async (session) => {
    attempts++;
    return (await session.run(slow)).records.length;
  });
  expect([await running, attempts]).toEqual([1, 1]);
});

it("does not take its own busy spell for an outage", async () => {
  const { store } = await throughRelay();
  const reading = store.state();
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 3500);
  expect(await reading).toMatchObject({ activeBuildId: null });
});

describe("the build lock", () => {
  it.each(Object.entries(FATES))(
    "is held, and then freed, when its commit is sent and %s",
    async (_, fate) => {
      const { relay, store } = await throughRelay();
      const caught = relay.intercept([CLAIM, COMMIT], fate);
      expect(await store.withBuildLock(async () => "held")).toBe("held");
      await caught;
      expect(await runCypher("MATCH (lease:HorotoneLease) RETURN lease.holder AS holder")).toEqual([
        { holder: null },
      ]);
    },
  );

  it("is freed when Neo4j comes back, if it was away at the release", async () => {
    const { relay, store } = await throughRelay();
    await store.withBuildLock(async () => relay.cut());
    const holders = () => runCypher("MATCH (lease:HorotoneLease) RETURN lease.holder AS holder");
    expect(await holders()).toEqual([{ holder: expect.any(String) }]);
    await relay.restore();
    await expect.poll(holders, { timeout: 10_000 }).toEqual([{ holder: null }]);
  });

  it("is not kept by the open transaction of a process that vanished", async () => {
    const { relay, store } = await throughRelay();
    const caught = relay.intercept([CLAIM, COMMIT], () => void store.close());
    await expect(store.withBuildLock(async () => {})).rejects.toMatchObject({ code: "STORE_UNAVAILABLE" });
    await caught;
    expect(await (await directly()).withBuildLock(async () => "held")).toBe("held");
  });
});

describe("a write that is retried", () => {
  const links = async () => (await publicView()).map(({ labels, nodes, links }) => [labels, nodes, links]);
  const release = async (store: Awaited<ReturnType<typeof directly>>, id: string) => {
    await store.withBuildLock(async (writer) => {
      await writeBuild(writer, id, evidence);
      await writer.activate(id);
    });
    return links();
  };

  it("is applied once if its commit's reply is lost", async () => {
    const whole = await release(await directly(), "a");
    const { relay, store } = await throughRelay();
    const caught = relay.intercept([":SPINS_TRACK {", COMMIT], FATES["its reply is lost in a reset"]);
    expect(await release(store, "b")).toEqual(whole);
    await caught;
  });

  it("is applied once if its first commit reaches Neo4j after the second", async () => {
    const { relay, store } = await throughRelay();
    let deliver!: () => Promise<unknown>;
    void relay.intercept([":SPINS_TRACK {", COMMIT], ({ client, database }, bytes) => {
      client.resetAndDestroy();
      deliver = () => {
        database.write(bytes);
        return once(database, "data");
      };
    });
    const whole = await release(store, "a");
    await deliver();
    expect(await links()).toEqual(whole);
    expect(await release(await directly(), "b")).toEqual(whole);
  });

  it.each(Object.entries(FATES))("stores a rule once, and says so, when %s", async (_, fate) => {
    const { relay, store } = await throughRelay();
    const caught = relay.intercept(["AS wasStored"], fate);
    const at = new Date().toISOString();
    const rule = { id: "x", action: { type: "block" }, author: "a", reason: "r", createdAt: at } as Rule;
    expect(await appendChange(store.database, [], [rule], { event: "create", author: "a", at })).toBe(true);
    await caught;
    expect(await readRules(store.database)).toMatchObject([{ id: "x", revision: 1 }]);
    expect((await store.state()).editorialRevision).toBe(1);
  });

  it("reports what a restore added the first time", async () => {
    const { relay, store } = await throughRelay();
    const caught = relay.intercept(["row IN $rules", COMMIT], FATES["its reply is lost in a reset"]);
    const backup = { rules: [], audit: [{ id: "x:create", revision: 1 }], registry: [] };
    expect(await restoreBackup(store.database, backup)).toMatchObject({ auditEntries: 1 });
    await caught;
    expect(await runCypher("MATCH (entry:HorotoneAudit) RETURN entry.id AS id")).toEqual([
      { id: "x:create" },
    ]);
  });

  it("lets a build outlast a pause that would fail a request", async () => {
    const { relay, store } = await throughRelay();
    await store.withBuildLock(async (writer) => {
      relay.hold(true);
      await Promise.all([writeBuild(writer, "a", evidence), sleep(4000).then(() => relay.hold(false))]);
    });
    expect(await store.readEvidence("a")).toEqual(evidence);
  });
});

it("gives an editor the reason when Neo4j refuses a rule", async () => {
  const server = await startSampleServer();
  await runCypher("CREATE CONSTRAINT theirs FOR (node:HorotoneRule) REQUIRE node.reason IS UNIQUE");
  onTestFinished(async () => {
    await server.close();
    await runCypher("DROP CONSTRAINT theirs");
  });
  const block = `mutation ($id: ID!) { entityBlock(id: $id, reason: "same") { rule { id } } }`;
  const { artists } = await server.query(`{ artists(names: ["Metallica", "Modest Mouse"]) { id } }`);
  await server.query(block, artists[0], await server.token());
  expect(await server.request(block, artists[1], await server.token())).toMatchObject({
    code: "STORE_REFUSED",
    errors: [{ message: expect.stringContaining("already exists") }],
  });
});

it("gives the reason when Neo4j refuses a build", async () => {
  const store = await directly();
  await runCypher("CREATE CONSTRAINT theirs FOR (node:HorotoneEntity) REQUIRE node.plays IS UNIQUE");
  onTestFinished(async () => {
    await runCypher("DROP CONSTRAINT theirs");
  });
  await expect(store.withBuildLock((writer) => writeBuild(writer, "a", evidence))).rejects.toMatchObject({
    code: "STORE_REFUSED",
    message: expect.stringMatching(/^Neo4j refused a write. It said: .* already exists/),
  });
});
