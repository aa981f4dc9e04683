import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import neo4j, {
  Neo4jError,
  type Driver,
  type QueryResult,
  type Session,
  type SessionMode,
} from "neo4j-driver";
import { cached } from "../core/cached.js";
import { HorotoneError } from "../core/errors.js";
import { packagePath } from "../core/package-path.js";

export interface Credentials {
  uri: string;
  username: string;
  password: string;
  database: string;
}

/** Numbers travel as floats, so a statement wraps counts and limits in `toInteger`. */
export type Parameters = Record<string, unknown>;

/** Runs `cypher/<name>.cypher` and returns its rows, with integers as plain numbers. */
export type Run = <Row = Record<string, unknown>>(name: string, parameters?: Parameters) => Promise<Row[]>;

const CONNECT_TIMEOUT_MS = 5000;
/** Waits between attempts. Reads give up at once; writes ride out a deadlock or a cluster's election. */
const RETRY_DELAYS_MS = { READ: [0], WRITE: [20, 100, 400, 1000, 2000, 4000] };

const statements = new Map<string, string>();

export function statement(name: string): string {
  return cached(statements, name, () => readFileSync(packagePath(`cypher/${name}.cypher`), "utf8"));
}

function rowsOf<Row>({ records }: QueryResult): Row[] {
  return records.map((record) => record.toObject() as Row);
}

function isWorthRetrying(error: unknown): boolean {
  return error instanceof Neo4jError && error.retryable && error.code !== neo4j.error.SERVICE_UNAVAILABLE;
}

/** The driver's failure in the user's words. A refused statement is left as it is: that is a bug, or the user's own. */
function explained(cause: unknown): unknown {
  if (!(cause instanceof Neo4jError)) return cause;
  const { code } = cause;
  if (/Security\.(Unauthorized|AuthenticationRateLimit|CredentialsExpired)/.test(code)) {
    const message = "Neo4j refused the login. Check NEO4J_USERNAME and NEO4J_PASSWORD.";
    return new HorotoneError("BAD_CONFIGURATION", message, { cause });
  }
  if (code.endsWith("DatabaseNotFound")) {
    return new HorotoneError("STORE_UNAVAILABLE", "Neo4j has no such database. Check NEO4J_DATABASE.", {
      cause,
    });
  }
  if (code.startsWith("Neo.ClientError") && !code.endsWith("Transaction.Terminated")) return cause;
  const message = code.startsWith("Neo.")
    ? `Neo4j could not finish the work (${code}). Check its disk space, its memory and its log.`
    : "Neo4j is not answering. Check that it is running, and that NEO4J_URI, if set, is right.";
  return new HorotoneError("STORE_UNAVAILABLE", message, { cause });
}

function connect({ uri, username, password }: Credentials): Driver {
  // The address is never quoted, since people paste ones that have a password in them.
  if (!/^(neo4j|bolt)(\+s|\+ssc)?:\/\/[^@/]+\/?(\?.*)?$/.test(uri) || !URL.canParse(uri)) {
    throw new HorotoneError(
      "BAD_CONFIGURATION",
      "NEO4J_URI must look like neo4j://host:7687, neo4j+s://host or bolt://host:7687, with no user or password in it.",
    );
  }
  return neo4j.driver(uri, neo4j.auth.basic(username, password), {
    disableLosslessIntegers: true,
    telemetryDisabled: true,
    connectionTimeout: CONNECT_TIMEOUT_MS,
    notificationFilter: { minimumSeverityLevel: "OFF" },
  });
}

/**
 * The one gateway to Neo4j. On a cluster, reads go to any member and writes to the leader, and shared bookmarks
 * make every read see what this process has written or seen before.
 */
export class Database {
  private readonly driver: Driver;
  private readonly name: string;
  private readonly bookmarkManager = neo4j.bookmarkManager();

  constructor(credentials: Credentials) {
    this.driver = connect(credentials);
    this.name = credentials.database;
  }

  /** One statement in a read transaction of its own, in one round trip. */
  readonly read: Run = (name, parameters) =>
    this.inSession("READ", async (session) => rowsOf(await session.run(statement(name), parameters)));

  /** One statement in a write transaction of its own. It may be retried, so it must be safe to run twice. */
  readonly write: Run = (name, parameters) =>
    this.inSession("WRITE", async (session) => rowsOf(await session.run(statement(name), parameters)));

  /** Commits all that `work` runs, or nothing if it throws. `work` may be retried. */
  transaction<Result>(work: (run: Run) => Promise<Result>): Promise<Result> {
    return this.inSession("WRITE", async (session) => {
      const transaction = await session.beginTransaction();
      const result = await work(async (name, parameters) =>
        rowsOf(await transaction.run(statement(name), parameters)),
      );
      await transaction.commit();
      return result;
    });
  }

  /**
   * The driver's managed transactions would retry a server that is down for half a minute, where a request must
   * fail at once. Closing the session rolls back whatever is still open.
   */
  async inSession<Result>(mode: SessionMode, work: (session: Session) => Promise<Result>): Promise<Result> {
    for (let attempt = 0; ; attempt++) {
      const { name: database, bookmarkManager } = this;
      const session = this.driver.session({ database, bookmarkManager, defaultAccessMode: mode });
      try {
        return await work(session);
      } catch (error) {
        if (attempt === RETRY_DELAYS_MS[mode].length || !isWorthRetrying(error)) throw explained(error);
      } finally {
        await session.close().catch(() => undefined);
      }
      await sleep(RETRY_DELAYS_MS[mode][attempt]);
    }
  }

  /** Whether a query succeeds. A refused login is thrown, since waiting will not mend it. */
  async answers(): Promise<boolean> {
    try {
      await this.read("read/ping");
      return true;
    } catch (error) {
      if (error instanceof HorotoneError && error.code === "STORE_UNAVAILABLE") return false;
      throw error;
    }
  }

  close(): Promise<void> {
    return this.driver.close();
  }
}
