import { GraphQLError, type GraphQLFormattedError } from "graphql";
import { HorotoneError } from "../../core/errors.js";

const MASKED = { code: "INTERNAL_SERVER_ERROR", message: "Internal server error." };
const STORE_AWAY = {
  code: "STORE_UNAVAILABLE",
  message: "The database is not available. Try again shortly.",
};

/** What a client may know of a failure. */
export function publicError(error: unknown): { code: string; message: string } {
  if (!(error instanceof HorotoneError)) return MASKED;
  const { code, message } = error;
  // Once a server runs, only its database login can be misconfigured. The log tells the operator.
  if (code === "STORE_UNAVAILABLE" || code === "BAD_CONFIGURATION") return STORE_AWAY;
  return { code: code === "UNKNOWN_BUILD" ? "BAD_USER_INPUT" : code, message };
}

export function isMasked({ code }: { code?: unknown }): boolean {
  return code === MASKED.code;
}

/** The same error at the same place in the query, with a code. It also turns graphql-jit's errors into real ones. */
export function withCode(
  error: Partial<GraphQLError>,
  { code, message }: { code: string; message: string },
): GraphQLError {
  const coded = new GraphQLError(message, { path: error.path, extensions: { code } });
  return Object.assign(coded, { locations: error.locations });
}

/** The last guard, for errors that arise outside execution. */
export function formatError(formatted: GraphQLFormattedError): GraphQLFormattedError {
  return isMasked(formatted.extensions ?? {})
    ? { ...formatted, message: MASKED.message, extensions: { code: MASKED.code } }
    : formatted;
}

/** The body of a refusal made before GraphQL sees the request, in the shape that its clients expect. */
export function errorBody({ code, message }: { code: string; message: string }): {
  errors: GraphQLFormattedError[];
} {
  return { errors: [{ message, extensions: { code } }] };
}
