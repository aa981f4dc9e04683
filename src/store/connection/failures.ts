import { Neo4jError, type SessionMode } from "neo4j-driver";
import { HorotoneError } from "../../core/errors.js";

export function notAnswering(cause?: unknown): HorotoneError {
  const message = "Neo4j is not answering. Check that it is running, and that NEO4J_URI, if set, is right.";
  return new HorotoneError("STORE_UNAVAILABLE", message, { cause });
}

/** The driver's failure in the user's words. A refused statement is left for its caller, who knows whose it was. */
export function explained(cause: unknown): unknown {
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
  // A routing driver has these words of its own for a database that is read-only.
  if (/No longer possible to write|No WRITE servers/.test(cause.message)) return cause;
  if (!code.startsWith("Neo.")) return notAnswering(cause);
  const message = `Neo4j could not finish the work. Check its disk space, its memory and its log. ${quoted(cause)}`;
  return new HorotoneError("STORE_UNAVAILABLE", message, { cause });
}

/** Neo4j's refusal of one of Horotone's own statements, in the user's words. */
export function refused(mode: SessionMode, cause: unknown): unknown {
  if (!(cause instanceof Neo4jError)) return cause;
  if (mode === "READ")
    return new HorotoneError("STORE_UNAVAILABLE", `Neo4j refused a read. ${quoted(cause)}`, { cause });
  const advice =
    "Check that the database is not read-only or at a limit of its size, that the user may write, and that no " +
    "constraint of yours is in the way. `horotone builds prune --keep-builds 1` frees space.";
  return new HorotoneError("STORE_REFUSED", `Neo4j refused a write. ${quoted(cause)}\n${advice}`, { cause });
}

function quoted({ code, message }: Neo4jError): string {
  return `It said: ${message.split("\n")[0]} (${code})`;
}
