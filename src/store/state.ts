import { globSync } from "tinyglobby";
import { KINDS } from "../core/kinds.js";
import { packagePath } from "../core/package-path.js";
import type { StoreState } from "../core/store.js";
import type { Database } from "./database.js";
import { DATABASE_FORMAT, refuseNewerFormat } from "./format.js";

/** The one node that says which build is active. */
export interface StoredState extends StoreState {
  previousBuildId: string | null;
  /** An inactive build whose tracks may carry the public label, because a switch is under way or was cut short. */
  unsettledBuildId: string | null;
  /** How many switches have begun. */
  switches: number;
  /** The build or restore that wrote the present registry of identities. */
  registryOwner: string | null;
  /** The schema statements that have been run. */
  schema: string[];
}

export async function readState(database: Database): Promise<StoredState> {
  const [state] = await database.read<StoredState & { formatVersion: number }>("read/state");
  refuseNewerFormat("The database", state.formatVersion, DATABASE_FORMAT);
  return state;
}

const SCHEMA = globSync("**/schema/*.cypher", { cwd: packagePath("cypher") }).map((file) =>
  file.replace(/\.cypher$/, ""),
);

/** Reads the state, first creating any constraint or index that is missing. If none is, it writes nothing. */
export async function preparedState(database: Database): Promise<StoredState> {
  const state = await readState(database);
  const missing = SCHEMA.filter((name) => !state.schema.includes(name));
  if (missing.length === 0) return state;
  await database.write("write/name-labels", { kinds: KINDS });
  await database.transaction(async (run) => {
    for (const name of missing) await run(name);
  });
  await database.write("write/await-indexes");
  await database.write("write/initialise", { schema: SCHEMA, formatVersion: DATABASE_FORMAT });
  return state;
}
