import { fileURLToPath } from "node:url";
import neo4j from "neo4j-driver";
import { afterAll, afterEach, beforeAll, describe, expect, inject, it } from "vitest";
import { upgradeBuilds } from "../../src/app/build/upgrade.js";
import { noProgress } from "../../src/core/progress.js";
import { edit, nodesOf } from "../api/editorial/editor.js";
import { loadDump, readZippedJson } from "../fixtures/format-1/dump.js";
import { buildFlags, CYPHER_QUESTIONS, GRAPHQL_QUESTIONS, idOf } from "../fixtures/format-1/questions.js";
import { runCli } from "../support/cli.js";
import { neo4jEnvironment, openTestStore, runCypher, wipeDatabase } from "../support/neo4j.js";
import { startTestServer, type Json, type TestServer } from "../support/server.js";

type Question = keyof typeof GRAPHQL_QUESTIONS;

const FIXTURE = fileURLToPath(new URL("../fixtures/format-1/", import.meta.url));
/** The artists' stations of the fixture come from listeners, and so are judged again under the privacy rule. */
const QUESTIONS = (Object.keys(GRAPHQL_QUESTIONS) as Question[]).filter(
  (question) => question !== "artist evidence",
);
const RULES: Question[] = ["rules", "rules as CSV", "audit trail"];
const { asStored, rolledBack } = readZippedJson<Json>(`${FIXTURE}answers.json.gz`);

let server: TestServer;

/** An answer without what an upgrade fits again: the vectors, their quality, and the links that come from listeners. */
function lasting(answer: Json): Json {
  const isRefitted = (item: Json) => (item?.kind ?? item?.type)?.startsWith?.("FEATURES");
  return JSON.parse(JSON.stringify(answer), (name, value) => {
    if (["quality", "linkCount", "embedding", "totalCount"].includes(name) || isRefitted(value))
      return undefined;
    return Array.isArray(value) ? value.filter(() => true) : value;
  });
}

async function loadFixture(): Promise<void> {
  const { uri, username, password } = inject("neo4j");
  const driver = neo4j.driver(uri, neo4j.auth.basic(username, password));
  await loadDump(driver, `${FIXTURE}database.json.gz`).finally(() => driver.close());
}

async function openFixture(): Promise<void> {
  await loadFixture();
  server = await startTestServer();
}

async function horotone(...args: string[]): Promise<Json> {
  const { code, stdout, stderr } = await runCli([...args, "--json"], neo4jEnvironment(), FIXTURE);
  expect(code, stderr).toBe(0);
  return JSON.parse(stdout);
}

const ask = async (question: Question): Promise<Json> =>
  server.query(GRAPHQL_QUESTIONS[question], {}, await server.token());

async function expectAnswers(recorded: Json, questions: Question[]): Promise<void> {
  await server.serving.settle();
  for (const question of questions)
    expect(lasting(await ask(question)), question).toEqual(lasting(recorded.graphql[question]));
}

/** A rule that postdates the stored builds credits Clover on a duet. A new build counts those plays for her and for
 * her genre, which changes the order of artists and genres. */
async function expectSameAfterRebuild(): Promise<void> {
  await expectAnswers(asStored, [...RULES, "past names and ids", "blocks", "listener histories", "pins"]);
  const byKey = (lists: Json): Json =>
    Object.fromEntries(
      Object.entries(lists).flatMap(([kind, list]) =>
        nodesOf(list).map((node) => [`${kind} ${node.key}`, node]),
      ),
    );
  expect(byKey(await ask("entities"))).toEqual(byKey(asStored.graphql.entities));
  const plays = byKey(asStored.graphql.plays);
  for (const credited of ["ARTIST clover", "GENRE folk"])
    plays[credited] = {
      ...plays[credited],
      plays: plays[credited].plays + plays["TRACK meadow/meadow-two"].plays,
    };
  expect(byKey(await ask("plays"))).toEqual(plays);
}

afterAll(wipeDatabase);

describe("a database of format 1", () => {
  beforeAll(openFixture);
  afterAll(() => server.close());

  it.each(QUESTIONS)("gives the same %s over GraphQL", (question) => expectAnswers(asStored, [question]));

  it.each(Object.entries(CYPHER_QUESTIONS))("gives the same %s in Cypher", async (question, query) => {
    expect(lasting(await horotone("cypher", query))).toEqual(lasting(asStored.cypher[question]));
  });

  it("recommends the added single, the promoted track and nothing that is blocked", async () => {
    const { artist } = await server.query(
      `{ artist(key: "anvil") { recommendedTracks(first: 100) { edges { promoted node { name } } } } }`,
    );
    const { edges } = artist.recommendedTracks;
    expect(edges).toContainEqual({ promoted: false, node: { name: "First Light" } });
    expect(edges).toContainEqual({ promoted: true, node: { name: "Rivet Two" } });
    expect(JSON.stringify(edges)).not.toMatch(/Girder|Clover One/);
  });
});

describe("the upgrade", () => {
  const LISTENER_LINKS = `MATCH (parent)-[link:FEATURES_TRACK]->() RETURN parent.buildId AS build, count(*) AS links,
    min(link.successes) AS shared, min(link.trials) AS listeners ORDER BY build`;
  const chunkIds = async () =>
    (await runCypher("MATCH (chunk:HorotoneChunk) RETURN chunk.id AS id")).map(({ id }) => id as string);

  it("happens on first use, with progress, and gives every build the privacy rule and new vectors", async () => {
    await loadFixture();
    const before = await runCypher(LISTENER_LINKS);
    const { stderr, stdout } = await runCli(["builds", "list", "--json"], neo4jEnvironment(), FIXTURE);
    expect(stderr).toMatch(/Upgrading build .*Training vectors.*Upgrading build /s);
    // No track of the fixture has five listeners.
    expect(before).toMatchObject([{ shared: 3 }, { shared: 3 }]);
    expect(await runCypher(LISTENER_LINKS)).toEqual([]);
    expect(await runCypher("MATCH (artist:Artist) WHERE artist.source IS NOT NULL RETURN artist")).toEqual(
      [],
    );
    const upgraded = { linkCounts: { FEATURES_TRACK: 0 }, settings: { minSeedListeners: 5 } };
    expect(JSON.parse(stdout)).toMatchObject(
      before.toReversed().map(({ build: id }) => ({ id, ...upgraded })),
    );
    expect(await horotone("cypher", CYPHER_QUESTIONS.nodes)).not.toEqual(asStored.cypher.nodes);
    expect(
      (await chunkIds()).filter((id) => /^[^/]+\/(stations|evidence|model|embedding)\//.test(id)),
    ).toEqual([]);
    expect(
      await runCypher("MATCH (chunk:HorotoneChunk) WHERE chunk.checksum IS NULL RETURN chunk.id"),
    ).toEqual([]);
    expect(await runCypher("MATCH (state:HorotoneState) RETURN state.formatVersion AS version")).toEqual([
      { version: 2 },
    ]);
    expect((await runCli(["builds", "list"], neo4jEnvironment(), FIXTURE)).stderr).not.toContain("Upgrading");
  });

  it("leaves out a build that is cut short, and the other serves", async () => {
    await loadFixture();
    const [{ active, previous }] = await runCypher(
      `MATCH (state:HorotoneState), (chunk:HorotoneChunk {id: state.activeBuildId + '/entities/1/0'})
       SET chunk.data = left(chunk.data, 8) RETURN state.activeBuildId AS active, state.previousBuildId AS previous`,
    );
    const fresh = await startTestServer();
    const { loaded, refusal } = fresh.serving;
    await fresh.close();
    expect(loaded?.build.id).toBe(previous);
    expect(refusal).toMatchObject({ buildId: active, error: { code: "BUILD_DAMAGED" } });
  });

  it.each(["Writing links", "Writing vectors"])(
    "starts again, to the same end, if it is cut short at “%s”",
    async (stage) => {
      const store = await openTestStore();
      const upgraded = async () => {
        await upgradeBuilds(store, noProgress, () => {});
        return [await runCypher(CYPHER_QUESTIONS.relationships), (await chunkIds()).sort()];
      };
      await loadFixture();
      const whole = await upgraded();
      await loadFixture();
      const failing = (reached: string) => {
        if (reached === stage) throw new Error("cut short");
      };
      await expect(upgradeBuilds(store, failing, () => {})).rejects.toThrow("cut short");
      expect(await store.outdatedBuilds()).toHaveLength(2);
      expect(await upgraded()).toEqual(whole);
      await store.close();
    },
  );
});

describe("work on a database of format 1", () => {
  afterEach(() => server.close());

  it("rolls back to the first build", async () => {
    await openFixture();
    await horotone("builds", "activate", "previous");
    // The first build predates the merge. Its writer gave no evidence for the links that a survivor inherits.
    const comparable = QUESTIONS.filter((question) => !/evidence|explained/.test(question));
    await expectAnswers(rolledBack, comparable);
    expect(lasting(await horotone("cypher", CYPHER_QUESTIONS.relationships))).toEqual(
      lasting(rolledBack.cypher.relationships),
    );
  });

  it("takes a new rule, and undoes an old one", async () => {
    await openFixture();
    const [anvil, girder] = [idOf("Artist", "anvil"), idOf("Artist", "girder")];
    const oldBlock = nodesOf(asStored.graphql.rules.rules).find(({ entity }) => entity.id === girder);
    const { rule } = await edit(server, "entityBlock", { id: anvil });
    await edit(server, "ruleUndo", { id: oldBlock.id });

    const { artists } = await server.query(`{ artists(keys: ["anvil", "girder"]) { blocked } }`);
    expect(artists).toEqual([{ blocked: true }, { blocked: false }]);
    expect(nodesOf((await ask("audit trail")).auditTrail)).toMatchObject([
      { event: "UNDO", rule: { id: oldBlock.id } },
      { event: "CREATE", rule: { id: rule.id } },
      ...nodesOf(asStored.graphql["audit trail"].auditTrail),
    ]);
  });

  it("builds again, and keeps its ids, rules and older builds", async () => {
    await openFixture();
    await horotone("build", ...buildFlags("spins-2.csv"), "--force");
    await expectSameAfterRebuild();
    const [rebuilt, ...older] = (await ask("builds")).builds;
    const stored = asStored.graphql.builds.builds;
    expect(rebuilt).toMatchObject({ active: true, basedOn: stored[0].id });
    expect(lasting(older)).toEqual(lasting(stored.map((build: Json) => ({ ...build, active: false }))));
  });

  it("restores its backup into an empty database", async () => {
    await wipeDatabase();
    server = await startTestServer();
    await horotone("restore", "backup.json");
    await horotone("build", ...buildFlags("spins-2.csv"));
    await expectSameAfterRebuild();
  });
});
