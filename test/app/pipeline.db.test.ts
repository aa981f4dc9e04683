import { copyFileSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, it } from "vitest";
import { encodeId } from "../../src/api/relay/node.js";
import { packagePath } from "../../src/core/package-path.js";
import { cliJson, runCli, scratchFolder, spawnCli } from "../support/cli.js";
import { neo4jEnvironment, openTestStore, runCypher, wipeDatabase } from "../support/neo4j.js";
import { buildSample, clientOf, startTestServer, type Json, type TestServer } from "../support/server.js";

const folder = scratchFolder();
const [spins, few] = [join(folder, "spins.csv"), join(folder, "few.csv")];
const horotone = (...args: string[]) => cliJson(args, neo4jEnvironment());
const activeId = async () => (await server.store.state()).activeBuildId;
const vectors = () => runCypher("MATCH (t:Track) RETURN t.key AS key, t.embedding AS vector ORDER BY key");
let server: TestServer;
let first: Json;

// These tests follow one installation through its life, in order.
beforeAll(async () => {
  await wipeDatabase();
  const store = await openTestStore();
  await buildSample(store);
  server = await startTestServer({}, store);
  copyFileSync(packagePath("test/fixtures/reference/spins.csv"), spins);
  writeFileSync(few, readFileSync(spins, "utf8").split("\n").slice(0, 20).join("\n"));
});
afterAll(() => server.close());

it("replaces the sample with a smaller build of the user's own, without the gate", async () => {
  first = await horotone("build", "--spins", spins);
  expect(first).toMatchObject({
    sample: false,
    gateFailures: [],
    report: { files: [{ sha256: expect.stringMatching(/^[\da-f]{64}$/) }] },
  });
  expect(await activeId()).toBe(first.id);
});

it("leaves the active build alone when an input is bad, and on a dry run", async () => {
  const bad = join(folder, "bad.csv");
  writeFileSync(bad, "seed_artist,artist,title,starts,completions\nA,B,One,5,3\nA,C,Two,5,9\n");
  const { code, stderr } = await runCli(["build", "--artist-stations", bad], neo4jEnvironment());
  expect([code, stderr]).toEqual([1, expect.stringMatching(/bad\.csv, line 3.*completions/)]);
  writeFileSync(bad, `station,artist,title,spins,days\nK,${"x".repeat(9000)},One,1,1\n`);
  expect((await runCli(["build", "--spins", bad], neo4jEnvironment())).stderr).toContain(
    "more than 2000 characters",
  );
  expect((await horotone("build", "--spins", few, "--dry-run")).totals.read).toBe(19);
  expect(await activeId()).toBe(first.id);
});

it("starts without building when the files and settings are the same", async () => {
  const { child, output, ended } = spawnCli(
    ["start", "--spins", spins, "--port", "0", "--json"],
    neo4jEnvironment(),
  );
  await expect.poll(() => output.stdout, { timeout: 60_000 }).toContain("}\n");
  const { url, query } = JSON.parse(output.stdout);
  expect(JSON.stringify(await clientOf(url).query(query))).toContain("Song ");
  child.kill("SIGTERM");
  expect((await ended).code).toBe(0);
  expect(await activeId()).toBe(first.id);
});

it("keeps at least 80% of each top 20 through a rebuild of unchanged data", async () => {
  const tops = async () => {
    await server.serving.settle();
    const { entities } = await server.query(`{ entities(kind: ARTIST) { edges { node {
      recommendedTracks { edges { node { key } } } nearest(kind: TRACK) { edges { node { key } } } } } } }`);
    const lists = entities.edges.flatMap(({ node }: Json) => [node.recommendedTracks, node.nearest]);
    return lists.map(({ edges }: Json) => edges.map(({ node }: Json) => node.key)) as string[][];
  };
  const before = await tops();
  await horotone("build", "--spins", spins);
  const shared = (await tops()).map((list, at) => list.filter((key) => before[at].includes(key)).length);
  expect(shared).toHaveLength(40);
  expect(Math.min(...shared)).toBeGreaterThanOrEqual(16);
});

it("holds back a build that lost most links, explains the loss, and lets an editor activate and roll back", async () => {
  const good = await activeId();
  const { code, stderr } = await runCli(["build", "--spins", few], neo4jEnvironment());
  expect([code, stderr]).toEqual([1, expect.stringMatching(/held back build .*links fell by/)]);
  expect(await activeId()).toBe(good);

  const [held, active] = (await server.query("{ builds { id key active linkCount gateFailures } }")).builds;
  expect([held.active, held.gateFailures.length > 0, active.active]).toEqual([false, true, true]);
  const diff = await horotone("builds", "diff", "active", held.key);
  expect([diff.kept + diff.lost, diff.kept + diff.gained]).toEqual([active.linkCount, held.linkCount]);
  const token = await server.token();
  const query =
    "query($from: ID!, $to: ID!) { buildDiff(from: $from, to: $to) { lost changes(first: 2, change: LOST) { edges { node { summary } } } } }";
  const { buildDiff } = await server.query(query, { from: active.id, to: held.id }, token);
  expect([buildDiff.lost, buildDiff.changes.edges.length]).toEqual([diff.lost, 2]);

  const activate = "mutation($id: ID!) { buildActivate(id: $id) { userErrors { code } } }";
  expect((await server.request(activate, { id: held.id })).code).toBe("UNAUTHENTICATED");
  expect((await server.query(activate, { id: "nonsense" }, token)).buildActivate.userErrors).toEqual([
    { code: "INVALID_INPUT" },
  ]);
  await server.query(activate, { id: held.id }, token);
  expect((await server.query("{ activeBuild { id } }")).activeBuild.id).toBe(held.id);
  await horotone("builds", "activate", "previous");
  expect(await activeId()).toBe(good);
});

it("trains new vectors from the stored links alone, the same for the same seed", async () => {
  rmSync(spins);
  const before = await vectors();
  const trained = await horotone("train", "--seed", "9", "--threads", "1");
  const after = await vectors();
  expect(trained.linkCounts).toEqual(first.linkCounts);
  expect(after).toHaveLength(before.length);
  expect(after).not.toEqual(before);
  await horotone("train", "--seed", "9", "--threads", "1");
  expect(await vectors()).toEqual(after);
  await horotone("builds", "prune", "--keep-builds", "1");
  expect(await horotone("builds", "list")).toMatchObject([{ active: true }, { id: trained.id }]);
});

it("keeps those vectors through a rebuild of the same data", async () => {
  const before = await vectors();
  await horotone("build", "--spins", packagePath("test/fixtures/reference/spins.csv"));
  expect(await vectors()).toEqual(before);
});

it("trains afresh on unrelated data, and explains a station that has only old plays", async () => {
  const rows = ["K,A,One,2026-01-01", "K,A,One,2026-01-02", "K,B,Two,2026-01-02", "OLD,B,Two,2025-05-02"];
  writeFileSync(few, ["station,artist,title,played_at", ...rows].join("\n"));
  const { quality } = await horotone("build", "--spins", few, "--force");
  expect(quality.medianDepth.Station).toBeGreaterThan(0);

  await server.serving.settle();
  const [parent, child] = [encodeId("Station", "OLD"), encodeId("Track", "b/two")];
  const { explainLink } = await server.query(
    `{ explainLink(parent: "${parent}", child: "${child}") { outcome outsideWindow { plays lastPlayed } } }`,
  );
  expect(explainLink).toEqual({
    outcome: "OUTSIDE_WINDOW",
    outsideWindow: { plays: 1, lastPlayed: "2025-05-02" },
  });
});
