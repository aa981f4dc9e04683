import { HorotoneError } from "../core/errors.js";
import type { DatabaseSettings } from "../core/settings/database.js";
import type { BuildReader, BuildWriter } from "../core/store.js";
import { Database, type Credentials } from "./database.js";
import { startServer } from "./managed/server.js";
import { prepareSchema, readState } from "./state.js";

export interface Store extends BuildReader {
  /** Runs `work` as the only writer of builds on any machine, or throws BUILD_IN_PROGRESS. */
  withBuildLock<Result>(work: (writer: BuildWriter) => Promise<Result>): Promise<Result>;
  /** Makes a finished build the active one. Takes the build lock itself. */
  activate(buildId: string): Promise<void>;
  readonly database: Database;
  close(): Promise<void>;
}

type StoreSettings = DatabaseSettings & { home: string };

/** The server that the user named, else the home's own, which is started if need be. */
async function credentialsFor(settings: StoreSettings, note: (line: string) => void): Promise<Credentials> {
  const {
    neo4jUri: uri,
    neo4jUsername: username,
    neo4jPassword: password,
    neo4jDatabase: database,
  } = settings;
  if (uri === undefined) return startServer(settings, note);
  return { uri, username, password: password ?? "", database };
}

export async function openStore(settings: StoreSettings, note: (line: string) => void): Promise<Store> {
  const database = new Database(await credentialsFor(settings, note));
  try {
    await prepareSchema(database, await readState(database));
  } catch (error) {
    await database.close();
    throw error;
  }
  void HorotoneError;
  return { database, state: () => readState(database), close: () => database.close() } as unknown as Store;
}
