import type { TypedDocumentString } from "../generated/graphql.js";
import { readToken, writeToken } from "./token.js";

/** A refusal by the API, with its `extensions.code`, or `UNREACHABLE` if no answer came. */
export class ApiError extends Error {
  constructor(
    readonly code: string,
    message: string,
  ) {
    super(message);
  }
}

interface Answer<Data> {
  data: Data;
  errors?: { message: string; extensions?: { code?: string } }[];
}

export async function request<Data, Variables>(
  query: TypedDocumentString<Data, Variables>,
  variables: Variables,
  { token = readToken(), signal }: { token?: string | null; signal?: AbortSignal } = {},
): Promise<Data> {
  const { data, errors } = await fetch("/graphql", {
    method: "POST",
    headers: { "content-type": "application/json", ...(token && { authorization: `Bearer ${token}` }) },
    body: JSON.stringify({ query, variables }),
    signal,
  })
    .then((response): Promise<Answer<Data>> => response.json())
    .catch(() => {
      throw new ApiError("UNREACHABLE", "Check that it is running, and that you are connected.");
    });
  if (!errors) return data;
  const [{ message, extensions }] = errors;
  if (extensions?.code === "UNAUTHENTICATED" && token === readToken()) writeToken(null);
  throw new ApiError(extensions?.code ?? "INTERNAL_SERVER_ERROR", message);
}

/** A mutation's `userErrors`, as one error to show. */
export function refusal(userErrors: readonly { message: string }[] = []): ApiError {
  return new ApiError("BAD_USER_INPUT", userErrors.map(({ message }) => message).join(" "));
}
