import { GraphQLError, type GraphQLFormattedError } from "graphql";
import { HorotoneError } from "../../core/errors.js";

const MASKED = { code: "INTERNAL_SERVER_ERROR", message: "Internal server error." };
const STORE_AWAY = {
  code: "STORE_UNAVAILABLE",
  message: "The database is not available. Try again shortly.",
};

const MAX_MESSAGE_CHARACTERS = 1000;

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

/** Orders errors by their place in the query and then in the answer, whichever field happened to fail first. */
export function inQueryOrder(a: GraphQLError, b: GraphQLError): number {
  const keyOf = ({ locations, path = [] }: GraphQLError): (string | number)[] => [
    locations?.[0]?.line ?? 0,
    locations?.[0]?.column ?? 0,
    ...path,
  ];
  const [first, second] = [keyOf(a), keyOf(b)];
  const at = first.findIndex((step, place) => step !== second[place]);
  return at < 0 ? 0 : first[at] < second[at] ? -1 : 1;
}

/** A message may quote a huge input. What it says about it comes at either end. */
function shortened(message: string): string {
  const half = MAX_MESSAGE_CHARACTERS / 2;
  return message.length <= 2 * half ? message : `${message.slice(0, half)} … ${message.slice(-half)}`;
}

/** The last guard, which also sees the errors that arise outside execution. */
export function formatError(formatted: GraphQLFormattedError): GraphQLFormattedError {
  return isMasked(formatted.extensions ?? {})
    ? { ...formatted, message: MASKED.message, extensions: { code: MASKED.code } }
    : { ...formatted, message: shortened(formatted.message) };
}

/** The body of a refusal made before GraphQL sees the request, in the shape that its clients expect. */
export function errorBody({ code, message }: { code: string; message: string }): {
  errors: GraphQLFormattedError[];
} {
  return { errors: [{ message, extensions: { code } }] };
}
