import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { TestProject } from "vitest/node";
import { managedSettings } from "../../src/core/settings/database.js";
import type { Credentials } from "../../src/store/database.js";
import { startServer, stopServer } from "../../src/store/managed/server.js";

declare module "vitest" {
  interface ProvidedContext {
    neo4j: Credentials;
  }
}

/** A test's server ends before Java's optimising compiler has earned back the processor time that it takes. */
export const SHORT_LIVED_JAVA = "-XX:TieredStopAtLevel=1";

/**
 * Starts one real Neo4j for the run, in a home of its own. NEO4J_URI is never read, because tests wipe the database.
 * With HOROTONE_TEST_DATABASE_HOME, that home's server is used, wiped and left running for the next run.
 */
export default async function setup(project: TestProject): Promise<() => Promise<void>> {
  const kept = process.env.HOROTONE_TEST_DATABASE_HOME || undefined;
  const home = kept ?? (await mkdtemp(join(tmpdir(), "horotone-test-")));
  const settings = managedSettings.parse({ databaseMemoryMb: 1536, javaOptions: [SHORT_LIVED_JAVA] });
  project.provide("neo4j", await startServer({ ...settings, home }, () => {}));
  return async () => {
    if (kept !== undefined) return;
    await stopServer(home);
    await rm(home, { recursive: true });
  };
}
