import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, beforeEach, expect, it, onTestFinished } from "vitest";
import { createSchema } from "../../../src/api/schema.js";
import { readRules } from "../../../src/store/editorial.js";
import { cliJson, runCli, scratchFolder, spawnCli } from "../../support/cli.js";
import { neo4jEnvironment, runCypher } from "../../support/neo4j.js";
import {
  clientOf,
  startSampleServer,
  startTestServer,
  type Json,
  type TestServer,
} from "../../support/server.js";
import { attempt, edit, mutation, nodesOf } from "./editor.js";

let server: TestServer;
let tracks: { id: string; key: string }[];
let metallica: string;

const asEditor = async (query: string, variables?: object): Promise<Json> =>
  server.query(query, variables, await server.token());
const audit = async (): Promise<Json[]> =>
  nodesOf(
    (
      await asEditor(
        "{ auditTrail(first: 100) { edges { node { event author reason rule { id status } } } } }",
      )
    ).auditTrail,
  );
const isBlocked = async (id: string): Promise<boolean> =>
  (await server.query(`{ entity(id: "${id}") { blocked } }`)).entity.blocked;

async function forgetRules(): Promise<void> {
  await runCypher("MATCH (edit:HorotoneRule|HorotoneAudit) DELETE edit");
  await runCypher("MATCH (state:HorotoneState) SET state.editorialRevision = state.editorialRevision + 1");
  await server.serving.refresh();
}

beforeAll(async () => {
  server = await startSampleServer();
  const data = await server.query(
    `{ artist(name: "Metallica") { id } entities(kind: TRACK, first: 30) { edges { node { id key } } } }`,
  );
  [metallica, tracks] = [data.artist.id, nodesOf(data.entities)];
});
beforeEach(forgetRules);
afterAll(async () => {
  await forgetRules();
  await server.close();
});

it("refuses changes, rules and the audit trail without the editor role", async () => {
  const [id, listener] = [tracks[0].id, await server.token("listener", "u1")];
  const mutations = Object.entries({
    entityBlock: { id },
    pairBlock: { parent: id, child: id },
    linkAdd: { parent: id, child: id },
    entityPin: { id },
    entityPromote: { id },
    entityMerge: { id, into: id },
    entitySplit: { id, alias: "x" },
    entityRename: { id, name: "x" },
    artistGenreSet: { id, genre: "x" },
    trackPerformersSet: { id, artists: [id] },
    trackAdd: { input: { name: "x", artists: [id] } },
    artistAdd: { input: { name: "x" } },
    ruleUndo: { id },
  });
  const returningRules = Object.values(createSchema().getMutationType()!.getFields()).filter(
    ({ type }) => String(type) === "RulePayload",
  );
  expect(mutations).toHaveLength(returningRules.length);
  for (const query of [
    ...mutations.map(([name, args]) => mutation(name, args)),
    `mutation { rulesImport(csv: "") { ruleCount } }`,
    "{ rules { totalCount } }",
    "{ rulesCsv }",
    "{ auditTrail { edges { cursor } } }",
  ]) {
    const answers = await Promise.all(
      [undefined, `${listener}x`, listener].map((token) => server.request(query, {}, token)),
    );
    expect(
      answers.map(({ code }) => code),
      query,
    ).toEqual(["UNAUTHENTICATED", "UNAUTHENTICATED", "FORBIDDEN"]);
  }
  expect(await server.query("{ viewer { subject roles } }", {}, listener)).toEqual({
    viewer: { subject: "u1", roles: ["listener"] },
  });
  expect(await audit()).toEqual([]);
});

it("previews, stores and undoes a rule, and records who did what and why", async () => {
  const preview = await edit(server, "entityBlock", { id: metallica, preview: true });
  expect(preview).toMatchObject({ rule: null, effect: { summary: "Block the artist “Metallica”." } });
  expect(preview.effect.blockedCount).toBeGreaterThan(1);
  expect([await isBlocked(metallica), await audit()]).toEqual([false, []]);

  const { rule, effect } = await edit(server, "entityBlock", { id: metallica, reason: "rights" }, "ana");
  expect(effect).toEqual(preview.effect);
  await edit(server, "ruleUndo", { id: rule.id, preview: true });
  expect(await isBlocked(metallica)).toBe(true);

  await edit(server, "ruleUndo", { id: rule.id, reason: "renewed" }, "ben");
  expect(await isBlocked(metallica)).toBe(false);
  expect((await attempt(server, "ruleUndo", { id: rule.id })).userErrors).toMatchObject([
    { code: "CONFLICT" },
  ]);
  expect(await audit()).toEqual([
    { event: "UNDO", author: "ben", reason: "renewed", rule: { id: rule.id, status: "UNDONE" } },
    { event: "CREATE", author: "ana", reason: "rights", rule: { id: rule.id, status: "UNDONE" } },
  ]);
});

it("names the argument at fault", async () => {
  const errorsOf = async (name: string, args: object): Promise<Json> =>
    (await attempt(server, name, args)).userErrors;
  expect(await errorsOf("entityBlock", { id: "nonsense" })).toMatchObject([
    { code: "NOT_FOUND", field: ["id"] },
  ]);
  expect(await errorsOf("entityBlock", { id: metallica, expiresAt: "2001-01-01" })).toMatchObject([
    { field: ["expiresAt"] },
  ]);
  expect(await errorsOf("linkAdd", { parent: metallica, child: metallica })).toMatchObject([
    { field: ["child"] },
  ]);
  expect(await errorsOf("trackAdd", { input: { name: "x", artists: [metallica], isrc: "1" } })).toMatchObject(
    [{ code: "INVALID_INPUT", field: ["input", "isrc"] }],
  );
});

it("labels a pin, and drops it when it expires", async () => {
  const secondItem = async (): Promise<Json> =>
    (
      await server.query(
        `{ artist(name: "Metallica") { recommendedTracks(first: 2) { edges { pinned node { id } } } } }`,
      )
    ).artist.recommendedTracks.edges[1];
  const { id } = tracks[20];
  await edit(server, "entityPin", {
    id,
    seed: metallica,
    position: 2,
    expiresAt: new Date(Date.now() + 2000).toISOString(),
  });
  expect(await secondItem()).toEqual({ pinned: true, node: { id } });
  await expect.poll(secondItem, { timeout: 10_000 }).toMatchObject({ pinned: false });
});

it("loses nothing when two servers take changes at once, and pages through them", async () => {
  const other = await startTestServer();
  onTestFinished(() => other.close());
  const payloads = await Promise.all(
    tracks.map(({ id }, at) => edit(at % 2 ? server : other, "entityBlock", { id })),
  );
  const seen: string[] = [];
  for (let after = null, more = true; more;) {
    const { rules }: Json = await asEditor(
      "query ($after: String) { rules(first: 7, after: $after) { edges { node { id } } pageInfo { hasNextPage endCursor } } }",
      { after },
    );
    seen.push(...nodesOf(rules).map(({ id }) => id));
    [after, more] = [rules.pageInfo.endCursor, rules.pageInfo.hasNextPage];
  }
  expect(seen.toSorted()).toEqual(payloads.map(({ rule }): string => rule.id).sort());
  expect((await audit()).map(({ rule }) => rule.id)).toEqual(seen);
  expect(new Set((await readRules(server.store.database)).map(({ revision }) => revision)).size).toBe(
    tracks.length,
  );
});

it("imports all of a file or none of it, and what it exports", async () => {
  const IMPORT = "mutation ($csv: String!) { rulesImport(csv: $csv) { ruleCount userErrors { message } } }";
  const good = `type,kind,key,name,value,reason\nblock,Track,${tracks[0].key},,,=1+1\nrename,Artist,,Metallica,+44,typo\n`;
  const refused = await asEditor(IMPORT, {
    csv: `${good}\nblock,Track,none,,,x\npin,Artist,,Metallica,first,x\n`,
  });
  expect(refused.rulesImport.userErrors.map(({ message }: Json) => message)).toEqual([
    'Line 5: No track has the key "none".',
    expect.stringMatching(/^Line 6: position/),
  ]);
  expect((await asEditor(IMPORT, { csv: "kind,key\nTrack,1\n" })).rulesImport.userErrors[0].message).toMatch(
    /^The CSV.*type/s,
  );
  expect(await audit()).toEqual([]);

  expect((await asEditor(IMPORT, { csv: good })).rulesImport).toEqual({ ruleCount: 2, userErrors: [] });
  expect(await isBlocked(tracks[0].id)).toBe(true);
  const { rulesCsv } = await asEditor("{ rulesCsv }");
  expect(rulesCsv).toContain(`"'=1+1"`);
  expect((await asEditor(IMPORT, { csv: rulesCsv })).rulesImport).toEqual({ ruleCount: 0, userErrors: [] });

  const path = join(scratchFolder(), "rules.csv");
  writeFileSync(path, (await runCli(["rules", "export"], neo4jEnvironment())).stdout);
  await forgetRules();
  const { rules } = await cliJson(["rules", "import", path, "--author", "cleo"], neo4jEnvironment());
  expect(rules).toMatchObject([{ author: "cleo", reason: "=1+1" }, { action: { name: "+44" } }]);
  expect(await audit()).toMatchObject([{ event: "IMPORT" }, { event: "IMPORT" }]);
});

it("keeps every change that a server acknowledged before it was killed", async () => {
  const { child, output, ended } = spawnCli(["serve", "--port", "0"], {
    ...neo4jEnvironment(),
    HOROTONE_HOME: server.config.home,
  });
  onTestFinished(() => void child.kill("SIGKILL"));
  const urlOf = (): string | undefined =>
    /http:\/\/127\.0\.0\.1:\d+/.exec(output.stdout + output.stderr)?.[0];
  await expect.poll(urlOf, { timeout: 60_000 }).toBeDefined();
  const [doomed, token] = [clientOf(urlOf()!), await server.token()];
  const acknowledged: string[] = [];
  await Promise.allSettled(
    tracks.map(async ({ id }) => {
      await doomed.query(mutation("entityBlock", { id }), {}, token);
      acknowledged.push(id);
      child.kill("SIGKILL");
    }),
  );
  expect(acknowledged).not.toEqual([]);
  await ended;
  await server.serving.refresh();
  for (const id of acknowledged) expect(await isBlocked(id)).toBe(true);
  const unaudited =
    "MATCH (rule:HorotoneRule) WHERE NOT EXISTS { (:HorotoneAudit {ruleId: rule.id}) } RETURN rule.id";
  expect(await runCypher(unaudited)).toEqual([]);
});

it("refuses rules that a newer version stored", async () => {
  await edit(server, "entityBlock", { id: metallica });
  await runCypher("MATCH (rule:HorotoneRule) SET rule.formatVersion = 99");
  await expect(readRules(server.store.database)).rejects.toMatchObject({ code: "FORMAT_TOO_NEW" });
});
