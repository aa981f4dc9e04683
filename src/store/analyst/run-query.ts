import { setTimeout as sleep } from "node:timers/promises";
import neo4j, { Neo4jError } from "neo4j-driver";
import { HorotoneError } from "../../core/errors.js";
import type { Database, WatchedSession } from "../database.js";
import { readState } from "../state.js";
import { settleAbandonedSwitch } from "../writing/activation.js";
import type { BoundQuery } from "./named-queries.js";

const SWITCH_POLL_MS = 250;
/** As long as the lock of a process that died on another machine can last. */
const SWITCH_WAIT_MS = 300_000;

export interface QueryTable {
  columns: string[];
  rows: unknown[][];
}

export interface QueryLimits {
  timeoutSeconds: number;
  maxRows: number;
}

/** A value as JSON holds it: nodes and relationships are their properties, a path is their list, and a time is text. */
function plain(value: unknown): unknown {
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value) || value instanceof Int8Array) return Array.from<unknown, unknown>(value, plain);
  if (neo4j.isNode(value) || neo4j.isRelationship(value)) return plain(value.properties);
  if (neo4j.isPath(value)) {
    return plain([value.start, ...value.segments.flatMap(({ relationship, end }) => [relationship, end])]);
  }
  if (Object.getPrototypeOf(value) !== Object.prototype) return (value as { toString(): string }).toString();
  return Object.fromEntries(Object.entries(value).map(([key, part]) => [key, plain(part)]));
}

async function collect(
  session: WatchedSession,
  { text, parameters }: BoundQuery,
  limits: QueryLimits,
): Promise<QueryTable> {
  const result = session.run(text, parameters, { timeout: Math.ceil(limits.timeoutSeconds * 1000) });
  const rows: unknown[][] = [];
  for await (const record of result) {
    if (rows.push(Array.from(record.values(), plain)) <= limits.maxRows) continue;
    const message = `The query gives more than ${limits.maxRows} rows. Add a LIMIT, raise --max-rows, or use \`horotone export\`.`;
    throw new HorotoneError("QUERY_TOO_COSTLY", message);
  }
  return { columns: await result.keys(), rows };
}

function refusal(cause: Neo4jError, { timeoutSeconds }: QueryLimits): HorotoneError {
  if (cause.code.includes("TransactionTimedOut")) {
    const message = `The query ran for more than ${timeoutSeconds} s and was stopped. --timeout allows longer.`;
    return new HorotoneError("QUERY_TOO_COSTLY", message, { cause });
  }
  const writes = cause.code.endsWith("AccessMode");
  const message = writes ? "The query would write, and `horotone cypher` is read-only." : cause.message;
  return new HorotoneError("BAD_USER_INPUT", message, { cause });
}

/** Waits until the public labels are those of one build, and gives the number of switches begun so far. */
async function untilSettled(database: Database, onWait: () => void): Promise<number> {
  const deadline = Date.now() + SWITCH_WAIT_MS;
  for (let polls = 0; Date.now() < deadline; polls++) {
    const { unsettledBuildId, switches } = await readState(database);
    if (unsettledBuildId === null) return switches;
    if (polls === 0) onWait();
    await sleep(SWITCH_POLL_MS);
    await settleAbandonedSwitch(database);
  }
  const message = "A switch between builds has not ended, and a query would see both. Try again when it has.";
  throw new HorotoneError("BUILD_IN_PROGRESS", message);
}

/**
 * Runs a user's own Cypher. The server enforces both read-only access and the timeout. Neo4j gives a query no snapshot,
 * so one that overlapped a switch between builds is run again.
 */
export async function runQuery(
  database: Database,
  query: BoundQuery,
  limits: QueryLimits,
  onWait = (): void => {},
): Promise<QueryTable> {
  for (;;) {
    const switches = await untilSettled(database, onWait);
    const sawOneBuild = async (): Promise<boolean> => (await readState(database)).switches === switches;
    try {
      const table = await database.inSession("READ", (session) => collect(session, query, limits));
      if (await sawOneBuild()) return table;
    } catch (error) {
      // Two builds have twice the rows, which can pass a limit.
      if (await sawOneBuild()) throw error instanceof Neo4jError ? refusal(error, limits) : error;
    }
  }
}
