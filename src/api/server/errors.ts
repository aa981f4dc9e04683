import { GraphQLError, type GraphQLFormattedError } from "graphql";
import { HorotoneError } from "../../core/errors.js";

const MASKED = { code: "INTERNAL_SERVER_ERROR", message: "Internal server error." };
/** The store's own message names its address, which is for the operator and not for clients. */
const STORE_AWAY = "The database is not available. Try again shortly.";

/** What a client may know of a failure. */
export function publicError(error: unknown): { code: string; message: string } {
  if (!(error instanceof HorotoneError)) return MASKED;
  return { code: error.code, message: error.code === "STORE_UNAVAILABLE" ? STORE_AWAY : error.message };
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
