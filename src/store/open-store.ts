import { HorotoneError } from "../core/errors.js";
import type { DatabaseSettings } from "../core/settings/database.js";
import type { BuildReader, BuildWriter } from "../core/store.js";
import { Database, type Credentials } from "./database.js";
import { Lease } from "./lease.js";
import { startServer } from "./managed/server.js";
import { Neo4jReader } from "./reader.js";
import { preparedState } from "./state.js";
import { activateBuild, settleLabels } from "./writing/activation.js";
import { deleteUnfinished } from "./writing/deletion.js";
import { Neo4jWriter } from "./writing/writer.js";

export interface Store extends BuildReader {
  /** Runs `work` as the only writer of builds on any machine, or throws BUILD_IN_PROGRESS. */
  withBuildLock<Result>(work: (writer: BuildWriter) => Promise<Result>): Promise<Result>;
  /** Makes a finished build the active one. Takes the build lock itself. */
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
      await activateBuild(lease, buildId);
    });
  }

  close(): Promise<void> {
    return this.database.close();
  }
}

type StoreSettings = DatabaseSettings & { home: string };

/** The server that the user named, else the home's own, which is started if need be. */
async function credentialsFor(settings: StoreSettings, note: (line: string) => void): Promise<Credentials> {
  const { neo4jUri: uri, neo4jUsername: username, neo4jPassword: password = "" } = settings;
  if (uri === undefined) return startServer(settings, note);
  return { uri, username, password, database: settings.neo4jDatabase };
}

/**
 * Prepares the database, and settles a switch between builds that was cut short. A server that is down does not
 * fail this: each use of the store then fails until it is up.
 */
export async function openStore(settings: StoreSettings, note: (line: string) => void): Promise<Store> {
  const database = new Database(await credentialsFor(settings, note));
  try {
    const { unsettledBuildId } = await preparedState(database);
    if (unsettledBuildId !== null) await Lease.hold(database, settleLabels);
  } catch (error) {
    // BUILD_IN_PROGRESS means that the switch's own process is still at work on it.
    if (!(
      error instanceof HorotoneError && ["STORE_UNAVAILABLE", "BUILD_IN_PROGRESS"].includes(error.code)
    )) {
      await database.close();
      throw error;
    }
  }
  return new Neo4jStore(database);
}
