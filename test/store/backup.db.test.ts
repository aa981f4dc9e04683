import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, it } from "vitest";
import type { Rule } from "../../src/editorial/rule.js";
import { readBackup } from "../../src/store/backup.js";
import { appendChange, readAudit, readRules } from "../../src/store/editorial.js";
import type { Store } from "../../src/store/open-store.js";
import { cliJson, runCli, scratchFolder } from "../support/cli.js";
import { neo4jEnvironment, openTestStore, wipeDatabase } from "../support/neo4j.js";
import { syntheticEvidence, writeBuild } from "./synthetic-build.js";

const env = neo4jEnvironment();
const file = join(scratchFolder(), "backup.json");
const made = { author: "editor", reason: "rights expired" };
let store: Store;

async function change(event: "create" | "undo", ...ids: string[]) {
  const entry = { event, at: "2026-04-02T00:00:00.000Z", ...made };
  await appendChange(store.database, await readRules(store.database), ids.map(block), entry);
}

function block(id: string): Rule {
  const entity = { kind: "Track" as const, key: id, name: "Jóga", otherKeys: [] };
  const times = { createdAt: "2026-04-01T00:00:00.000Z", startsAt: null, expiresAt: null, undoneAt: null };
  return { id, revision: 0, action: { type: "block", entity }, ...made, ...times };
}

async function contents() {
  const { database } = store;
  return [await readRules(database), await readAudit(database, { limit: 100 }), await store.readRegistry()];
}

beforeAll(async () => {
  await wipeDatabase();
  store = await openTestStore();
  await store.withBuildLock(async (writer) => {
    await writeBuild(writer, "one", syntheticEvidence(1), new Map([["Artist:old", "artist-0000001"]]));
    await writer.activate("one");
  });
  await change("create", "a", "b");
  await change("undo", "a");
  await cliJson(["backup", file], env);
});
afterAll(() => store.close());

it("carries rules, audit trail and registry into an empty database", async () => {
  const before = await contents();
  await wipeDatabase();
  expect(await cliJson(["restore", file], env)).toEqual({ rules: 2, auditEntries: 3, redirects: 1 });
  expect(await contents()).toEqual(before);
  expect((await store.state()).editorialRevision).toBeGreaterThan(3);
});

it("loses nothing that was added since the backup", async () => {
  await change("create", "c");
  const before = await contents();
  expect(await cliJson(["restore", file], env)).toEqual({ rules: 0, auditEntries: 0, redirects: 0 });
  expect(await contents()).toEqual(before);
});

it("does not write over an earlier backup", async () => {
  expect(await runCli(["backup", file], env)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("--force"),
  });
});

it("reads a backup that was reformatted", async () => {
  const saved = JSON.parse(readFileSync(file, "utf8"));
  const contents = Object.fromEntries(Object.entries(saved.contents).reverse());
  writeFileSync(`${file}.changed`, `\uFEFF${JSON.stringify({ ...saved, contents }, null, 2)}`);
  expect(await readBackup(`${file}.changed`)).toEqual(saved.contents);
});

it.each([
  ["cut short", (text: string) => text.slice(0, -20), "BAD_INPUT_FILE"],
  ["edited", (text: string) => text.replace("rights", "lefts"), "BAD_INPUT_FILE"],
  [
    "from a later version",
    (text: string) => text.replace('"formatVersion":1', '"formatVersion":2'),
    "FORMAT_TOO_NEW",
  ],
])("refuses a backup that is %s", async (_, change, code) => {
  writeFileSync(`${file}.changed`, change(readFileSync(file, "utf8")));
  await expect(readBackup(`${file}.changed`)).rejects.toMatchObject({ code });
});
