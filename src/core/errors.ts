export type ErrorCode =
  | "BAD_USER_INPUT"
  | "BAD_INPUT_FILE"
  | "BAD_CONFIGURATION"
  | "NO_LINKS"
  | "UNAUTHENTICATED"
  | "FORBIDDEN"
  | "IDENTITY_PROVIDER_UNAVAILABLE"
  | "STALE_CURSOR"
  | "QUERY_TOO_COSTLY"
  | "NO_ACTIVE_BUILD"
  | "UNKNOWN_BUILD"
  | "BUILD_IN_PROGRESS"
  | "BUILD_HELD_BACK"
  | "BUILD_INVALID"
  | "BUILD_DAMAGED"
  | "FORMAT_TOO_NEW"
  | "MISSING_PREREQUISITE"
  | "STORE_REFUSED"
  | "STORE_UNAVAILABLE";

/** A failure whose message is written for the user, and is safe to show. Any other error is a bug. */
export class HorotoneError extends Error {
  override readonly name = "HorotoneError";

  constructor(
    readonly code: ErrorCode,
    message: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}

export function hasCode(error: unknown, ...codes: ErrorCode[]): error is HorotoneError {
  return error instanceof HorotoneError && codes.includes(error.code);
}
