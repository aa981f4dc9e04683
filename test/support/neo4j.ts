import { tmpdir } from "node:os";
import { inject } from "vitest";
import { databaseSettings } from "../../src/core/settings/database.js";
import { Database, type Parameters } from "../../src/store/database.js";
import { openStore, type Store } from "../../src/store/open-store.js";
import type {} from "./neo4j-setup.js";

/** The variables that point a `horotone` process at the test run's server. */
export function neo4jEnvironment(): Record<`NEO4J_${"URI" | "USERNAME" | "PASSWORD" | "DATABASE"}`, string> {
  const { uri, username, password, database } = inject("neo4j");
  return { NEO4J_URI: uri, NEO4J_USERNAME: username, NEO4J_PASSWORD: password, NEO4J_DATABASE: database };
}

/** Runs any Cypher, writes included, as another client of the database would. */
export async function runCypher<Row = Record<string, unknown>>(
  text: string,
  parameters: Parameters = {},
): Promise<Row[]> {
  const database = new Database(inject("neo4j"));
  try {
    const { records } = await database.inSession("WRITE", async (session) => session.run(text, parameters));
    return records.map((record) => record.toObject() as Row);
  } finally {
    await database.close();
  }
}

/** Leaves the database as Horotone first prepares it: indexes, but no builds, rules or foreign data. */
export async function wipeDatabase(): Promise<void> {
  await runCypher("MATCH (node) WHERE NOT node:HorotoneState DETACH DELETE node");
  await runCypher(
    "MATCH (state:HorotoneState) SET state = {id: state.id, schema: state.schema, formatVersion: 1, editorialRevision: 0}",
  );
}

export function openTestStore(): Promise<Store> {
  const { uri, username, password, database } = inject("neo4j");
  const settings = {
    neo4jUri: uri,
    neo4jUsername: username,
    neo4jPassword: password,
    neo4jDatabase: database,
  };
  return openStore({ ...databaseSettings.parse(settings), home: tmpdir() }, () => {});
}
