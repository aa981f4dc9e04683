import { afterAll, beforeAll, beforeEach, describe, expect, it } from "vitest";
import type { Registry } from "../../src/core/entities.js";
import { Database } from "../../src/store/database.js";
import { Lease } from "../../src/store/lease.js";
import type { Store } from "../../src/store/open-store.js";
import { activateBuild } from "../../src/store/writing/activation.js";
import { neo4jEnvironment, openTestStore, runCypher, wipeDatabase } from "../support/neo4j.js";
import { leftovers, publicView } from "./inspect.js";
import { syntheticEvidence, writeBuild } from "./synthetic-build.js";

const evidence = syntheticEvidence(1);
let store: Store;

function release(id: string, registry?: Registry, from = evidence): Promise<void> {
  return store.withBuildLock(async (writer) => {
    await writeBuild(writer, id, from, registry);
    await writer.activate(id);
  });
}
const prune = (keep: number) => store.withBuildLock((writer) => writer.prune(keep));

beforeAll(async () => {
  store = await openTestStore();
});
beforeEach(wipeDatabase);
afterAll(async () => {
  await wipeDatabase();
  await store.close();
});

describe("switching and pruning", () => {
  it.each([0, 1e6])("rolls back with at most %i labels in one transaction", async (limit) => {
    await release("a");
    const before = await publicView();
    await release("b");
    expect(await publicView()).not.toEqual(before);
    await Lease.hold(store.database, (lease) => activateBuild(lease, "a", limit));
    expect(await publicView()).toEqual(before);
    expect((await store.state()).activeBuildId).toBe("a");
  });

  it("spares the active build and the one before it, and leaves nothing of the rest", async () => {
    for (const id of ["a", "b", "c", "d"]) await release(id);
    await store.activate("a");
    expect(await prune(0)).toEqual(["c", "b"]);
    expect((await store.readSnapshot("d")).build.id).toBe("d");
    expect(await leftovers()).toEqual([]);
  });

  it("keeps later keys resolving after a rollback, and after their build is deleted", async () => {
    const later = new Map([["Artist:artist-0000001", "given-id"]] as const);
    await release("a");
    await release("b");
    await release("c", later);
    await store.activate("a");
    await store.activate("b");
    expect(await prune(0)).toEqual(["c"]);
    expect(await store.readRegistry()).toEqual(later);
    expect((await store.readSnapshot("b")).registry).toEqual(
      new Map([["Artist:given-id", "artist-0000001"]]),
    );
  });

  it("discards a build with a point outside the ball", async () => {
    await release("a");
    const bad = store.withBuildLock((writer) => writeBuild(writer, "b", evidence, new Map(), 2));
    await expect(bad).rejects.toMatchObject({ code: "BUILD_INVALID" });
    expect((await store.state()).activeBuildId).toBe("a");
    expect(await leftovers()).toEqual([]);
  });
});

describe("the build lock", () => {
  it("goes to exactly one of several claimants", async () => {
    let open = (): void => {};
    const gate = new Promise<void>((resolve) => (open = resolve));
    let refused = 0;
    const claims = Array.from({ length: 4 }, () =>
      store
        .withBuildLock(() => gate.then(() => "held"))
        .catch(({ code }) => (++refused === 3 && open(), code)),
    );
    expect((await Promise.all(claims)).filter((outcome) => outcome !== "BUILD_IN_PROGRESS")).toEqual([
      "held",
    ]);
  });

  it("waits for a holder on another machine until its lease lapses", async () => {
    const heldFor = (ms: number) =>
      runCypher(
        `MERGE (l:HorotoneLease {id: 'build'})
         SET l += {holder: 'x', host: 'elsewhere', processSpace: 'x', pid: 99999999, expiresAt: timestamp() + $ms}`,
        { ms },
      );
    await heldFor(60_000);
    await expect(prune(1)).rejects.toThrow(/on elsewhere/);
    await heldFor(-1);
    expect(await prune(1)).toEqual([]);
  });

  it("lets a stalled holder go on, unless another has taken over", async () => {
    const lapse = () => runCypher("MATCH (l:HorotoneLease) SET l.expiresAt = 0");
    await store.withBuildLock(async (writer) => {
      await lapse();
      await writeBuild(writer, "a", evidence);
      await lapse();
      await prune(1);
      await expect(writer.activate("a")).rejects.toMatchObject({ code: "BUILD_IN_PROGRESS" });
    });
    expect((await store.state()).activeBuildId).toBeNull();
  });
});

describe("someone else's database", () => {
  it("keeps foreign nodes, and foreign relationships on our nodes, through builds and pruning", async () => {
    await release("a");
    await runCypher(
      `MATCH (ours:Artist {key: 'artist-0000001'}), (other:Artist {key: 'artist-0000002'}), (build:HorotoneBuild)
       CREATE (theirs:Artist {id: 5, key: ours.key, foreign: 1})-[:FEATURES_TRACK {foreign: 2}]->(:Track {foreign: 3}),
              (theirs)-[:FEATURES_ARTIST {foreign: 4}]->(ours)-[:FEATURES_ARTIST {foreign: 5}]->(theirs),
              (ours)-[:SOUNDS_LIKE {foreign: 6}]->(other), (theirs)-[:CITES {foreign: 7}]->(build)`,
    );
    const foreign = () =>
      runCypher(`MATCH (a)-[r]->(b) WHERE r.foreign IS NOT NULL
                 RETURN r, a.key, b.key, [n IN [a, b] WHERE n.foreign IS NOT NULL] AS nodes ORDER BY r.foreign`);
    const before = await foreign();
    await release("b");
    await release("c");
    expect(await prune(1)).toEqual(["a"]);
    expect(before).toHaveLength(5);
    expect(await foreign()).toEqual(before);
    expect(await runCypher("MATCH (a:Artist {key: 'artist-0000002'}) RETURN a.buildId AS id")).toEqual([
      { id: "c" },
    ]);
  });

  it("stays on the last build if a foreign constraint forbids the new one", async () => {
    await release("a");
    const before = await publicView();
    await runCypher("CREATE CONSTRAINT theirs FOR (s:Station) REQUIRE s.name IS UNIQUE");
    const sameNames = {
      ...evidence,
      entities: { ...evidence.entities, names: evidence.entities.keys.map(() => "x") },
    };
    const failure = await release("b", new Map(), sameNames).catch((error: unknown) => error);
    await runCypher("DROP CONSTRAINT theirs");
    expect(failure).toMatchObject({ code: "BUILD_INVALID", message: expect.stringContaining("constraint") });
    expect(await publicView()).toEqual(before);
  });

  it("refuses a newer format", async () => {
    await runCypher("MATCH (state:HorotoneState) SET state.formatVersion = 99");
    await expect(openTestStore()).rejects.toMatchObject({ code: "FORMAT_TOO_NEW" });
    await expect(store.state()).rejects.toMatchObject({ code: "FORMAT_TOO_NEW" });
  });
});

describe("connecting", () => {
  const { NEO4J_URI: uri, NEO4J_PASSWORD: password } = neo4jEnvironment();
  const credentials = { uri, username: "neo4j", password, database: "neo4j" };

  it("reads its own writes through neo4j:// routing", async () => {
    const routed = new Database({ ...credentials, uri: uri.replace("bolt:", "neo4j:") });
    const chunks = [{ id: "x", data: "y", checksum: 1 }];
    await routed.write("write/chunks", { chunks });
    expect(await routed.read("read/chunks", { ids: ["x"] })).toEqual(chunks);
    await routed.close();
  });

  it.each([
    [{ username: "stranger", password: "hunter2" }, /refused the login/],
    [{ database: "absent" }, /no such database/],
    [{ uri: uri.replace("//", "//neo4j:hunter2@") }, /NEO4J_URI must look like/],
  ])("names what is wrong with %j, and no secret", async (change, message) => {
    let database: Database | undefined;
    const error = await (async () =>
      (database = new Database({ ...credentials, ...change })).read("read/ping"))().catch(String);
    await database?.close();
    expect(error).toMatch(message);
    expect(error).not.toContain("hunter2");
  });
});
