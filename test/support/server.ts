import { isDeepStrictEqual } from "node:util";
import type { GraphQLFormattedError } from "graphql";
import type { ApiConfig } from "../../src/api/context.js";
import { startServer } from "../../src/api/server/start.js";
import { createAccess, type Role } from "../../src/app/serving/access.js";
import { runBuild } from "../../src/app/build/pipeline.js";
import { sampleInputs } from "../../src/cli/build-request.js";
import { configSchema } from "../../src/cli/config.js";
import type { BuildRecord } from "../../src/core/build.js";
import { noProgress } from "../../src/core/progress.js";
import { buildSettings, type BuildSettings } from "../../src/core/settings/build.js";
import type { Store } from "../../src/store/open-store.js";
import { scratchFolder } from "./cli.js";
import { openTestStore, runCypher, wipeDatabase } from "./neo4j.js";

// oxlint-disable-next-line typescript/no-explicit-any -- a response's shape is whatever the test asked for
export type Json = any;

export interface Answer {
  status: number;
  data: Json;
  errors?: GraphQLFormattedError[];
  /** The `extensions.code` of the first error. */
  code: string | undefined;
}

/** Builds the sample beside whatever is there, and activates it. */
export function buildSample(store: Store, settings: Partial<BuildSettings> = {}): Promise<BuildRecord> {
  return runBuild(store, {
    inputs: sampleInputs(),
    sample: true,
    settings: buildSettings.parse(settings),
    workDirectory: scratchFolder(),
    force: false,
    progress: noProgress,
    onIngested: () => {},
  });
}

/** Leaves the sample as the only build, with no editorial rules. One left by an earlier test file is used again. */
export async function ensureSample(store: Store): Promise<void> {
  const builds = await store.listBuilds();
  const oldest = builds.at(-1);
  const isReusable =
    oldest?.basedOn === null &&
    builds.every(({ sample }) => sample) &&
    isDeepStrictEqual(buildSettings.parse(oldest.settings), buildSettings.parse({}));
  if (!isReusable) {
    await wipeDatabase();
    await buildSample(store);
    return;
  }
  if ((await store.state()).activeBuildId !== oldest.id) await store.activate(oldest.id);
  await runCypher("MATCH (edit:HorotoneRule|HorotoneAudit) DELETE edit");
  await runCypher(
    "MATCH (state:HorotoneState) SET state.editorialRevision = 0, state.previousBuildId = null",
  );
  if (builds.length > 1) await store.withBuildLock((writer) => writer.prune(0));
}

/** A client of the server at `url`. */
export function clientOf(url: string) {
  /** The whole response, errors included. */
  async function request(query: string, variables?: object, token?: string): Promise<Answer> {
    const response = await fetch(`${url}/graphql`, {
      method: "POST",
      headers: { "content-type": "application/json", ...(token && { authorization: `Bearer ${token}` }) },
      body: JSON.stringify({ query, variables }),
    });
    const { data, errors } = (await response.json()) as Json;
    return { status: response.status, data, errors, code: errors?.[0].extensions.code };
  }
  /** The response's `data`. Any error throws. */
  async function query(...args: Parameters<typeof request>): Promise<Json> {
    const { data, errors } = await request(...args);
    if (errors) throw new Error(JSON.stringify(errors));
    return data;
  }
  return { request, query };
}

/** A server in this process, on a free port, over the database as it stands. It closes `store` when it closes,
 * and compiles every query at once, as a busy server would have. */
export async function startTestServer(settings: Partial<ApiConfig> = {}, opened?: Store) {
  const store = opened ?? (await openTestStore());
  const config = configSchema.parse({
    port: 0,
    compileAfterRuns: 0,
    home: settings.home ?? scratchFolder(),
    ...settings,
  });
  const logLines: Json[] = [];
  const server = await startServer(store, config, {
    log: { write: (line) => logLines.push(JSON.parse(line)) },
  });
  return {
    ...server,
    ...clientOf(server.url),
    store,
    config,
    logLines,
    token: (role: Role = "editor", subject = "tester") =>
      createAccess(config).issue({ subject, roles: [role] }),
    close: async () => {
      await server.close();
      await store.close();
    },
  };
}

export type TestServer = Awaited<ReturnType<typeof startTestServer>>;

/** A server over the sample, with no editorial rules. */
export async function startSampleServer(settings: Partial<ApiConfig> = {}): Promise<TestServer> {
  const store = await openTestStore();
  await ensureSample(store);
  return startTestServer(settings, store);
}
