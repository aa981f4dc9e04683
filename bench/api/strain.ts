import { get } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import type { GraphQLSchema } from "graphql";
import { serverSettings } from "../../src/core/settings/server.js";
import type { Catalogue } from "./heavy-queries.js";
import { randomQuery } from "./random-queries.js";
import type { GraphQLRequest, Json, ServerProcess } from "./server-process.js";

const SCALES = [1, 0.85, 0.7, 0.55, 0.4, 0.2, 0];
const MAX_BODY_BYTES = serverSettings.parse({}).maxBodyBytes;
const PROBE_PAUSE_MS = 5;

export interface Strain {
  /** The `code` of each error, once. */
  codes: string[];
  isAdmitted: boolean;
  answerBytes: number;
  /** The longest that `/healthz` had to wait meanwhile. */
  heldMs: number;
  /** How many times it answered. */
  probes: number;
}

/** `fetch` now and then queues one request behind another on the same connection, so probes keep to their own. */
function probe(url: string): Promise<unknown> {
  return new Promise((resolve, reject) =>
    get(`${url}/healthz`, (response) => response.resume().on("end", resolve)).on("error", reject),
  );
}

/** Sends one request, and probes the server until it is answered. */
export async function strain({ url }: Pick<ServerProcess, "url">, request: GraphQLRequest): Promise<Strain> {
  const body = JSON.stringify(request);
  let answer: ArrayBuffer | undefined;
  let heldMs = 0;
  const headers = { "content-type": "application/json" };
  const asking = fetch(`${url}/graphql`, { method: "POST", headers, body }).then(
    async (response) => (answer = await response.arrayBuffer()),
  );
  let probes = 0;
  for (; !answer; probes++) {
    const began = performance.now();
    await probe(url);
    heldMs = Math.max(heldMs, performance.now() - began);
    await Promise.race([asking, sleep(PROBE_PAUSE_MS)]);
  }
  const { data, errors = [] } = JSON.parse(Buffer.from(answer).toString());
  const codes = [...new Set<string>(errors.map(({ extensions }: Json) => extensions.code))];
  return { codes, isAdmitted: data !== undefined, answerBytes: answer.byteLength, heldMs, probes };
}

/** Shrinks one seed's query until the server admits it. The hold is the longest of all the tries. */
export async function strainWithSeed(
  server: Pick<ServerProcess, "url">,
  schema: GraphQLSchema,
  catalogue: Catalogue,
  seed: number,
): Promise<Strain & { request: GraphQLRequest; scale: number }> {
  let heldMs = 0;
  for (const scale of SCALES) {
    const request = randomQuery(schema, catalogue, seed, scale);
    if (Buffer.byteLength(JSON.stringify(request)) > MAX_BODY_BYTES) continue;
    const result = await strain(server, request);
    heldMs = Math.max(heldMs, result.heldMs);
    if (result.isAdmitted || scale === 0) return { ...result, heldMs, request, scale };
  }
  throw new Error("The last scale must be 0.");
}
