import { hasCode } from "../core/errors.js";
import type { DatabaseSettings } from "../core/settings/database.js";
import type { BuildReader, BuildWriter } from "../core/store.js";
import { Database } from "./database.js";
import { Lease } from "./lease.js";
import { readRecord } from "./managed/record.js";
import { serverStatus, startServer } from "./managed/server.js";
import { Neo4jReader } from "./reader.js";
import { replaceDamagedRegistry } from "./registry.js";
import { preparedState } from "./state.js";
import { verifyBuild } from "./verify.js";
import { activateBuild, settleAbandonedSwitch, settleLabels } from "./writing/activation.js";
import { deleteUnfinished } from "./writing/deletion.js";
import { Neo4jWriter } from "./writing/writer.js";

export interface Store extends BuildReader {
  /** Runs `work` as the only writer of builds on any machine, or throws BUILD_IN_PROGRESS. */
  withBuildLock<Result>(work: (writer: BuildWriter) => Promise<Result>): Promise<Result>;
  /** Makes a finished build the active one, unless it is damaged. Takes the build lock itself. */
  activate(buildId: string): Promise<void>;
  readonly database: Database;
  close(): Promise<void>;
}

class Neo4jStore extends Neo4jReader implements Store {
  withBuildLock<Result>(work: (writer: BuildWriter) => Promise<Result>): Promise<Result> {
    return Lease.hold(this.database, async (lease) => {
      await settleLabels(lease);
      await deleteUnfinished(lease);
      try {
        return await work(new Neo4jWriter(lease));
      } catch (error) {
        // If this fails too, the next holder of the lock does it.
        await deleteUnfinished(lease).catch(() => undefined);
        throw error;
      }
    });
  }

  /** A rollback is urgent, so it leaves half-written builds, which nobody sees, to the next build. */
  activate(buildId: string): Promise<void> {
    return Lease.hold(this.database, async (lease) => {
      await settleLabels(lease);
      await verifyBuild(this.database, buildId);
      await activateBuild(lease, buildId);
      await replaceDamagedRegistry(lease, buildId);
    });
  }

  close(): Promise<void> {
    return this.database.close();
  }
}

type StoreSettings = DatabaseSettings & { home: string };

/**
 * The home's own server, if it is running and there is no point in waiting for it: it answers, or it is suspended.
 * One that is starting, or whose home has moved or whose database has failed, is left to `startServer`.
 */
async function runningDatabase(home: string): Promise<Database | undefined> {
  const { running, displaced, uri, folder } = await serverStatus(home);
  if (!running || displaced) return undefined;
  const { password } = (await readRecord(folder))!;
  const database = new Database({ uri: uri!, username: "neo4j", password, database: "neo4j" });
  if ((await database.answers().catch(() => false)) || database.silent) return database;
  await database.close();
  return undefined;
}

/** The server that the user named, else the home's own, which is started if need be. */
async function databaseFor(settings: StoreSettings, note: (line: string) => void): Promise<Database> {
  const { neo4jUri: uri, neo4jUsername: username, neo4jPassword: password = "" } = settings;
  if (uri !== undefined) return new Database({ uri, username, password, database: settings.neo4jDatabase });
  return (await runningDatabase(settings.home)) ?? new Database(await startServer(settings, note));
}

/**
 * Prepares the database, and settles a switch between builds that was cut short. A server that is down does not
 * fail this: each use of the store then fails until it is up.
 */
export async function openStore(settings: StoreSettings, note: (line: string) => void): Promise<Store> {
  const database = await databaseFor(settings, note);
  try {
    const { unsettledBuildId } = await preparedState(database);
    if (unsettledBuildId !== null) await settleAbandonedSwitch(database);
  } catch (error) {
    if (!hasCode(error, "STORE_UNAVAILABLE")) {
      await database.close();
      throw error;
    }
  }
  return new Neo4jStore(database);
}
