import neo4j, { type Driver, type Session, type SessionConfig } from "neo4j-driver";
import { HorotoneError } from "../../core/errors.js";

export interface Credentials {
  uri: string;
  username: string;
  password: string;
  database: string;
}

export const POOL_SIZE = 100;
const CONNECT_TIMEOUT_MS = 5000;

/** Connections that are given up together: what has cut one of them has usually cut the idle ones too. */
export class Pool {
  private readonly driver: Driver;
  private readonly database: string;
  private users = 0;
  /** A retired pool is given no new work, and closes when its last session ends. */
  retired = false;

  constructor({ uri, username, password, database }: Credentials) {
    // The address is never quoted, since people paste ones that have a password in them.
    if (!/^(neo4j|bolt)(\+s|\+ssc)?:\/\/[^@/]+\/?(\?.*)?$/.test(uri) || !URL.canParse(uri)) {
      throw new HorotoneError(
        "BAD_CONFIGURATION",
        "NEO4J_URI must look like neo4j://host:7687, neo4j+s://host or bolt://host:7687, with no user or password in it.",
      );
    }
    this.database = database;
    this.driver = neo4j.driver(uri, neo4j.auth.basic(username, password), {
      disableLosslessIntegers: true,
      telemetryDisabled: true,
      connectionTimeout: CONNECT_TIMEOUT_MS,
      maxConnectionPoolSize: POOL_SIZE,
      notificationFilter: { minimumSeverityLevel: "OFF" },
    });
  }

  /** Stops waiting, and throws, if `givenUp` rejects first. Closing the session rolls back whatever is still open. */
  async inSession<Result>(
    config: Pick<SessionConfig, "bookmarkManager" | "defaultAccessMode">,
    work: (session: Session) => Promise<Result>,
    givenUp: Promise<never>,
  ): Promise<Result> {
    const session = this.driver.session({ ...config, database: this.database });
    this.users++;
    try {
      return await Promise.race([work(session), givenUp]);
    } finally {
      await Promise.race([session.close(), givenUp]).catch(() => undefined);
      this.users--;
      if (this.retired) this.retire();
    }
  }

  retire(): void {
    this.retired = true;
    if (this.users === 0) this.driver.close().catch(() => undefined);
  }
}
