import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import neo4j, { Neo4jError, type Result, type SessionMode, type Transaction } from "neo4j-driver";
import { hasCode } from "../core/errors.js";
import { explained, notAnswering, refused } from "./connection/failures.js";
import { Pool, type Credentials } from "./connection/pool.js";
import { runIn, type Parameters, type Run } from "./connection/statement.js";
import { ConnectionLost, Watchdog, type Attempt, type ListedTransaction } from "./connection/watchdog.js";

export type { Credentials, Parameters, Run };

/** Waits between attempts. The short ones get past a reset connection; the long ones, a deadlock or an election. */
const RETRY_DELAYS_MS = { short: [0, 100], long: [20, 100, 400, 1000, 2000, 4000] };
/**
 * The grace of a first and a second attempt. A slow network, or a query on another member of a cluster, looks like a
 * lost connection, so after two losses an attempt may take as long as it needs.
 */
const GRACES_MS = { usual: [1500, 6000], patient: [6000, 24_000] };
/** Once a second attempt has proved slow but sound, the first grace is skipped for this long. */
const SLOW_NETWORK_MS = 60_000;
const COMMIT_POLL_MS = 50;

/** A session whose work is watched. */
export interface WatchedSession {
  run(text: string, parameters?: Parameters, limits?: { timeout: number }): Result;
  beginTransaction(): Promise<Transaction>;
  /** Call this between steps. It throws if the attempt has been given up, so that nothing more is sent. */
  proceed(): void;
}

function isCut(error: unknown): boolean {
  return error instanceof Neo4jError && error.retryable && !error.code.startsWith("Neo.");
}

/** Ends what earlier attempts left running, and waits for one that is committing, so that a retry sees its outcome. */
async function endEarlierAttempts(run: Run, operation: string, present: string): Promise<void> {
  for (; ; await sleep(COMMIT_POLL_MS)) {
    const listed = await run<ListedTransaction>("transactions/list");
    const ids = listed.filter(({ tag }) => tag.startsWith(operation) && tag !== present).map(({ id }) => id);
    if (ids.length === 0) return;
    await run("transactions/end", { ids });
  }
}

/**
 * The one gateway to Neo4j. On a cluster, reads go to any member and writes to the leader, and shared bookmarks
 * make every read see what this process has written or seen before.
 */
export class Database {
  /** Set by a server, whose callers must hear of an outage within seconds whatever else it is doing. */
  neverPatient = false;
  closed = false;
  private pool: Pool;
  private readonly watchdog: Watchdog;
  private readonly bookmarkManager = neo4j.bookmarkManager();
  private readonly id = randomUUID();
  private operations = 0;
  private slowUntil = 0;

  constructor(private readonly credentials: Credentials) {
    this.pool = new Pool(credentials);
    this.watchdog = new Watchdog(credentials);
  }

  /** Whether Neo4j has stopped reacting altogether, as a suspended one does. One that is starting refuses instead. */
  get silent(): boolean {
    return this.watchdog.silent;
  }

  /** One statement in a read transaction of its own, in one round trip. */
  readonly read: Run = (name, parameters) => this.own("READ", (session) => runIn(session)(name, parameters));

  /** One statement in a write transaction of its own. It may be retried after it committed, which must change nothing. */
  readonly write: Run = (name, parameters) =>
    this.own("WRITE", (session) => runIn(session)(name, parameters));

  /** Commits all that `work` runs, or nothing if it throws. Like a `write`, it may be retried. */
  transaction<Value>(work: (run: Run) => Promise<Value>): Promise<Value> {
    return this.own("WRITE", async (session) => {
      const transaction = await session.beginTransaction();
      const value = await work((name, parameters) => {
        session.proceed();
        return runIn(transaction)(name, parameters);
      });
      session.proceed();
      await transaction.commit();
      return value;
    });
  }

  /** Runs long work, such as a build, which is better delayed than lost when Neo4j pauses. */
  async patiently<Value>(work: () => Promise<Value>): Promise<Value> {
    this.watchdog.patient = !this.neverPatient;
    try {
      return await work();
    } finally {
      this.watchdog.patient = false;
    }
  }

  /** The driver's managed transactions would retry a server that is down for half a minute, where a request must fail. */
  async inSession<Value>(
    mode: SessionMode,
    work: (session: WatchedSession) => Promise<Value>,
  ): Promise<Value> {
    const operation = `${this.id}/${this.operations++}/`;
    let mayStillRun = false;
    const graces = GRACES_MS[this.watchdog.patient ? "patient" : "usual"];
    const skipped = performance.now() < this.slowUntil ? 1 : 0;
    for (let failures = 0, losses = 0; ;) {
      const tag = operation + (failures + losses);
      const graceMs = graces[skipped + losses] ?? Infinity;
      const began = performance.now();
      try {
        const value = await this.attempt(mode, { tag, graceMs }, async (session) => {
          if (mayStillRun) await endEarlierAttempts(runIn(session), operation, tag);
          return work(session);
        });
        if (losses > 0 && performance.now() - began > graces[0])
          this.slowUntil = performance.now() + SLOW_NETWORK_MS;
        return value;
      } catch (error) {
        mayStillRun ||= mode === "WRITE" && (error instanceof ConnectionLost || isCut(error));
        if (error instanceof ConnectionLost) {
          losses++;
          continue;
        }
        const delay = this.retryDelays(mode, error)[failures++];
        if (delay === undefined) throw explained(error);
        await sleep(delay);
      }
    }
  }

  /** Whether a query succeeds. A refused login is thrown, since waiting will not mend it. */
  async answers(): Promise<boolean> {
    try {
      await this.read("read/ping");
      return true;
    } catch (error) {
      if (hasCode(error, "STORE_UNAVAILABLE")) return false;
      throw error;
    }
  }

  /** Work under way fails, and is not waited for. */
  async close(): Promise<void> {
    this.closed = true;
    this.watchdog.stop();
    this.pool.retire();
  }

  private own<Value>(mode: SessionMode, work: (session: WatchedSession) => Promise<Value>): Promise<Value> {
    return this.inSession(mode, work).catch((error: unknown) => Promise.reject(refused(mode, error)));
  }

  private retryDelays(mode: SessionMode, error: unknown): number[] {
    if (!(error instanceof Neo4jError)) return [];
    // Another process's watchdog ends the transaction of one that stalls.
    const wasEnded = mode === "WRITE" && error.code.endsWith("Transaction.Terminated");
    if (!error.retryable && !wasEnded) return [];
    const mayPass = mode === "WRITE" && error.code !== neo4j.error.SERVICE_UNAVAILABLE;
    return RETRY_DELAYS_MS[mayPass || this.watchdog.patient ? "long" : "short"];
  }

  private async attempt<Value>(
    mode: SessionMode,
    terms: Pick<Attempt, "tag" | "graceMs">,
    work: (session: WatchedSession) => Promise<Value>,
  ): Promise<Value> {
    if (this.closed || this.silent) throw notAnswering();
    if (this.pool.retired) this.pool = new Pool(this.credentials);
    const { pool, watchdog, bookmarkManager } = this;
    let reason: Error | undefined;
    let reject: (reason: Error) => void;
    const givenUp = new Promise<never>((_resolve, fail) => (reject = fail));
    const giveUp = (why: Error): void => {
      pool.retire();
      reject((reason = why));
    };
    const attempt = { ...terms, writes: mode === "WRITE", giveUp };
    const proceed = (): void => {
      if (reason) throw reason;
      watchdog.watch(attempt);
    };
    const metadata = { horotone: attempt.tag };
    let succeeded = false;
    proceed();
    try {
      const value = await pool.inSession(
        { bookmarkManager, defaultAccessMode: mode },
        (session) =>
          work({
            proceed,
            run: (text, parameters, limits) => {
              proceed();
              return session.run(text, parameters, { ...limits, metadata });
            },
            beginTransaction: () => session.beginTransaction({ metadata }),
          }),
        givenUp,
      );
      succeeded = reason === undefined;
      return value;
    } catch (error) {
      // A routing driver has another code for this, and drops that member's connections by itself.
      if (error instanceof Neo4jError && error.code === neo4j.error.SERVICE_UNAVAILABLE) pool.retire();
      throw error;
    } finally {
      watchdog.release(attempt, succeeded);
    }
  }
}
