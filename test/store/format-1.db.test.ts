import { fileURLToPath } from "node:url";
import neo4j from "neo4j-driver";
import { afterAll, afterEach, beforeAll, describe, expect, inject, it } from "vitest";
import { edit, nodesOf } from "../api/editorial/editor.js";
import { loadDump, readZippedJson } from "../fixtures/format-1/dump.js";
import { buildFlags, CYPHER_QUESTIONS, GRAPHQL_QUESTIONS, idOf } from "../fixtures/format-1/questions.js";
import { runCli } from "../support/cli.js";
import { neo4jEnvironment, wipeDatabase } from "../support/neo4j.js";
import { startTestServer, type Json, type TestServer } from "../support/server.js";

type Question = keyof typeof GRAPHQL_QUESTIONS;

const FIXTURE = fileURLToPath(new URL("../fixtures/format-1/", import.meta.url));
const QUESTIONS = Object.keys(GRAPHQL_QUESTIONS) as Question[];
const RULES: Question[] = ["rules", "rules as CSV", "audit trail"];
const { asStored, rolledBack } = readZippedJson<Json>(`${FIXTURE}answers.json.gz`);

let server: TestServer;

async function openFixture(): Promise<void> {
  const { uri, username, password } = inject("neo4j");
  const driver = neo4j.driver(uri, neo4j.auth.basic(username, password));
  await loadDump(driver, `${FIXTURE}database.json.gz`).finally(() => driver.close());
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
  for (const question of questions) expect(await ask(question), question).toEqual(recorded.graphql[question]);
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
    expect(await horotone("cypher", query)).toEqual(asStored.cypher[question]);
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

describe("work on a database of format 1", () => {
  afterEach(() => server.close());

  it("rolls back to the first build", async () => {
    await openFixture();
    await horotone("builds", "activate", "previous");
    // The first build predates the merge. Its writer gave no evidence for the links that a survivor inherits.
    const comparable = QUESTIONS.filter((question) => !/evidence|explained/.test(question));
    await expectAnswers(rolledBack, comparable);
    expect(await horotone("cypher", CYPHER_QUESTIONS.relationships)).toEqual(rolledBack.cypher.relationships);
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
    expect(older).toEqual(stored.map((build: Json) => ({ ...build, active: false })));
  });

  it("restores its backup into an empty database", async () => {
    await wipeDatabase();
    server = await startTestServer();
    await horotone("restore", "backup.json");
    await horotone("build", ...buildFlags("spins-2.csv"));
    await expectSameAfterRebuild();
  });
});
