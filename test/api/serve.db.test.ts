import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { runCli, scratchFolder, spawnCli } from "../support/cli.js";
import { neo4jEnvironment, wipeDatabase } from "../support/neo4j.js";
import {
  buildSample,
  clientOf,
  startSampleServer,
  startTestServer,
  type Json,
  type TestServer,
} from "../support/server.js";
import { relayToNeo4j } from "./relay-to-neo4j.js";

const PATIENT = { timeout: 30_000, interval: 50 };
const IN_MEMORY = `{ artist(name: "Metallica") { name } }`;
const FROM_DATABASE = `{ station(key: "anvil") { children(first: 1) { edges { evidence { score } } } } }`;
const LISTS = `{
  activeBuild { id }
  artist(name: "Metallica") {
    embedding
    nearest(first: 5) { edges { cursor distance } }
    recommendedTracks(first: 5) { edges { cursor score node { id } } }
    children(first: 2) { edges { cursor evidence { score } } }
  }
}`;

async function started(starting: Promise<TestServer>): Promise<TestServer> {
  const server = await starting;
  onTestFinished(() => server.close());
  return server;
}

async function readiness(url: string): Promise<Json> {
  const response = await fetch(`${url}/readyz`);
  return { status: response.status, ...((await response.json()) as object) };
}

async function serveProcess(environment: Record<string, string>) {
  const running = spawnCli(["serve", "--port", "0", "--json"], environment);
  onTestFinished(() => void running.child.kill("SIGKILL"));
  const { url } = await vi.waitFor(() => JSON.parse(running.output.stdout), PATIENT);
  const becomes = async (expected: object) =>
    expect.poll(() => readiness(url), PATIENT).toMatchObject(expected);
  return { ...running, ...clientOf(url), url, becomes };
}

describe("servers on one database", () => {
  it("wait for a first build, then change builds under load with no failed or mixed answer", async () => {
    await wipeDatabase();
    const server = await started(startTestServer());
    expect(await readiness(server.url)).toMatchObject({ status: 503, code: "NO_ACTIVE_BUILD" });
    expect((await server.request(IN_MEMORY)).code).toBe("NO_ACTIVE_BUILD");
    const serves = (buildId: string) =>
      expect.poll(() => readiness(server.url), PATIENT).toMatchObject({ status: 200, buildId });
    const first = await buildSample(server.store);
    await serves(first.id);
    const { artist } = await server.query(LISTS);

    const answers = new Set<string>();
    let loading = true;
    const load = Array.from({ length: 3 }, async () => {
      for (; loading; await sleep(10)) answers.add(JSON.stringify(await server.request(LISTS)));
    });
    await serves((await buildSample(server.store, { seed: 2 })).id);
    const next = `query ($after: String) { artist(name: "Metallica") { nearest(after: $after) { edges { cursor } } } }`;
    expect((await server.request(next, { after: artist.nearest.edges[0].cursor })).code).toBe("STALE_CURSOR");
    await server.store.activate(first.id);
    await serves(first.id);
    loading = false;
    await Promise.all(load);
    expect([...answers].map((answer) => JSON.parse(answer).errors)).toEqual([undefined, undefined]);
  });

  it("give the same answers and cursors, and share a block and its expiry", async () => {
    const home = scratchFolder();
    const [one, other] = [
      await started(startSampleServer({ home })),
      await started(startTestServer({ home })),
    ];
    const before = await one.query(LISTS);
    expect(await other.query(LISTS)).toEqual(before);

    const { id } = before.artist.recommendedTracks.edges[0].node;
    const block = `mutation ($id: ID!, $until: String) { entityBlock(id: $id, reason: "test", expiresAt: $until) { userErrors { message } } }`;
    const until = new Date(Date.now() + 4000).toISOString();
    expect(await one.query(block, { id, until }, await one.token())).toEqual({
      entityBlock: { userErrors: [] },
    });
    const after = await one.query(LISTS);
    expect(JSON.stringify(after)).not.toContain(id);
    await expect.poll(() => other.query(LISTS), PATIENT).toEqual(after);
    await expect.poll(() => other.query(LISTS), PATIENT).toEqual(before);
  });

  it("apply a rule while the next build is still loading, and carry it over", async () => {
    const server = await started(startSampleServer());
    const { id } = (await server.query(LISTS)).artist.recommendedTracks.edges[0].node;
    const snapshot = await server.store.readSnapshot(server.serving.current().snapshot.build.id);
    let finishLoading!: () => void;
    const next = { ...snapshot, build: { ...snapshot.build, id: "next" } };
    vi.spyOn(server.store, "readSnapshot").mockReturnValue(
      new Promise((resolve) => (finishLoading = () => resolve(next))),
    );
    const state = server.store.state.bind(server.store);
    vi.spyOn(server.store, "state").mockImplementation(async () => ({
      ...(await state()),
      activeBuildId: "next",
    }));

    await server.query(
      `mutation ($id: ID!) { entityBlock(id: $id, reason: "test") { userErrors { code } } }`,
      { id },
      await server.token(),
    );
    const blocked = async () =>
      (await server.query("query ($id: ID!) { entity(id: $id) { blocked } }", { id })).entity.blocked;
    expect(await blocked()).toBe(true);
    finishLoading();
    await server.serving.settle();
    expect([server.serving.current().snapshot.build.id, await blocked()]).toEqual(["next", true]);
  });
});

describe("horotone serve", () => {
  const UP = { status: 200, ready: true, database: { available: true } };
  const DOWN = { status: 200, ready: true, database: { available: false, code: "STORE_UNAVAILABLE" } };
  const BLOCK = `mutation ($id: ID!, $from: String, $until: String) {
    entityBlock(id: $id, reason: "test", startsAt: $from, expiresAt: $until) { userErrors { message } } }`;

  async function within<Value>(ms: number, work: Promise<Value>): Promise<Value> {
    const began = performance.now();
    const value = await work;
    expect(performance.now() - began).toBeLessThan(ms);
    return value;
  }

  it("starts without Neo4j, serves from memory through an outage, and recovers by itself", async () => {
    await started(startSampleServer());
    const relay = await relayToNeo4j();
    relay.cut();
    const server = await serveProcess(relay.environment);
    await server.becomes({ ...DOWN, status: 503, ready: false, code: "STORE_UNAVAILABLE" });
    expect((await fetch(`${server.url}/healthz`)).status).toBe(200);
    expect((await server.request(IN_MEMORY)).code).toBe("STORE_UNAVAILABLE");

    await relay.restore();
    await server.becomes(UP);
    relay.cut();
    await server.becomes(DOWN);
    expect(await server.query(IN_MEMORY)).toEqual({ artist: { name: "Metallica" } });
    expect((await server.request(FROM_DATABASE)).code).toBe("STORE_UNAVAILABLE");
    expect(await (await fetch(`${server.url}/metrics`)).text()).toMatch(
      /^horotone_ready 1$.*^horotone_database_available 0$/ms,
    );
    expect(server.output.stderr).not.toContain(relay.environment.NEO4J_PASSWORD);
  });

  it("reports a suspended Neo4j in seconds, keeps its timed rules, and reads new ones after dropped connections", async () => {
    const editor = await started(startSampleServer());
    const relay = await relayToNeo4j();
    const server = await serveProcess(relay.environment);
    const { edges } = (await editor.query(LISTS)).artist.recommendedTracks;
    const [starting, ending, later] = edges.map(({ node }: Json) => node.id);
    const blocked = async (id: string) =>
      (await server.query("query ($id: ID!) { entity(id: $id) { blocked } }", { id })).entity.blocked;
    const due = Date.now() + 5000;
    await editor.query(BLOCK, { id: starting, from: new Date(due) }, await editor.token());
    await editor.query(BLOCK, { id: ending, until: new Date(due) }, await editor.token());
    await expect.poll(() => blocked(ending), PATIENT).toBe(true);

    relay.hold(true);
    expect(await blocked(starting)).toBe(false);
    expect((await within(5000, server.request(FROM_DATABASE))).code).toBe("STORE_UNAVAILABLE");
    await server.becomes(DOWN);
    await sleep(due + 10 - Date.now());
    expect([await blocked(starting), await blocked(ending)]).toEqual([true, false]);
    relay.hold(false);
    await within(10_000, server.becomes(UP));
    expect((await server.request(FROM_DATABASE)).errors).toBeUndefined();

    relay.spoil("dropped");
    await editor.query(BLOCK, { id: later }, await editor.token());
    await expect.poll(() => blocked(later), { timeout: 10_000 }).toBe(true);
  });

  it("listens, and ends at SIGTERM, while Neo4j is suspended, and other commands fail", async () => {
    const relay = await relayToNeo4j();
    relay.hold(true);
    const [server, command] = await within(
      15_000,
      Promise.all([serveProcess(relay.environment), runCli(["builds", "list"], relay.environment)]),
    );
    expect(command).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/^error: Neo4j is not answering/),
    });
    expect(await readiness(server.url)).toMatchObject({ status: 503, code: "STORE_UNAVAILABLE" });
    server.child.kill("SIGTERM");
    expect((await within(5000, server.ended)).code).toBe(0);
  });

  it("answers the requests under way before SIGTERM ends it", async () => {
    await started(startSampleServer());
    const relay = await relayToNeo4j();
    const server = await serveProcess(relay.environment);
    relay.hold(true);
    const waiting = server.query(FROM_DATABASE);
    await sleep(300);
    server.child.kill("SIGTERM");
    await vi.waitFor(() => expect(fetch(`${server.url}/healthz`)).rejects.toThrow(), PATIENT);
    relay.hold(false);
    expect((await waiting).station.children.edges[0].evidence.score).toBeGreaterThan(0);

    const { code, stderr } = await server.ended;
    expect(code).toBe(0);
    const lines = stderr
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
    expect(lines).toContainEqual(
      expect.objectContaining({ route: "/graphql", status: 200, requestId: expect.any(String) }),
    );
  });

  it("says so when its port is taken", async () => {
    const { url } = await started(startTestServer());
    const { code, stderr } = await runCli(["serve", "--port", new URL(url).port], neo4jEnvironment());
    expect(code).toBe(1);
    expect(stderr).toMatch(/error: Cannot listen on 127.0.0.1, port \d+/);
  });
});
