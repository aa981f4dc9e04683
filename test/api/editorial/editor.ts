import type { Json, TestServer } from "../../support/server.js";

const PAYLOAD =
  "rule { id author status } entity { id key name provisional } effect { summary notes blockedCount changesNothing place listSeed { id } moved { id } } userErrors { code field message }";

/** JSON with unquoted keys is a GraphQL value. */
function literal(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(literal).join()}]`;
  if (typeof value !== "object" || value === null) return JSON.stringify(value);
  return `{${Object.entries(value)
    .map(([name, inner]) => `${name}: ${literal(inner)}`)
    .join()}}`;
}

export function mutation(name: string, args: object): string {
  return `mutation { payload: ${name}(${literal({ reason: "test", ...args }).slice(1, -1)}) { ${PAYLOAD} } }`;
}

/** Runs an editorial mutation, and gives its payload. */
export async function attempt(server: TestServer, name: string, args: object, author = "ed"): Promise<Json> {
  return (await server.query(mutation(name, args), {}, await server.token("editor", author))).payload;
}

/** Like `attempt`, but a user error throws. */
export async function edit(...args: Parameters<typeof attempt>): Promise<Json> {
  const payload = await attempt(...args);
  if (payload.userErrors.length > 0) throw new Error(JSON.stringify(payload.userErrors));
  return payload;
}

export function nodesOf(connection: Json): Json[] {
  return connection.edges.map(({ node }: Json) => node);
}
