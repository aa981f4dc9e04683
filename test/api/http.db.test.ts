import { createHash } from "node:crypto";
import { get } from "node:http";
import { auditServer } from "graphql-http";
import { afterAll, beforeAll, describe, expect, it, vi } from "vitest";
import { getIntrospectionQuery } from "graphql";
import { startSampleServer, startTestServer, type Json, type TestServer } from "../support/server.js";

const FRONTEND = "https://app.example.com";
const EVIDENCE = `{ station(key: "anvil") { name children(first: 1) { edges { evidence { score } } } } }`;

let server: TestServer;
let strict: TestServer;
beforeAll(async () => {
  server = await startSampleServer({ compileAfterRuns: 2 });
  strict = await startTestServer({
    corsOrigins: [FRONTEND],
    allowedHosts: ["api.example.com"],
    subgraph: true,
    maxRequestSeconds: 0.2,
  });
});
afterAll(() => Promise.all([server.close(), strict.close()]));

function post(url: string, body: object | string, headers: Record<string, string> = {}): Promise<Response> {
  const text = typeof body === "string" ? body : JSON.stringify(body);
  return fetch(`${url}/graphql`, {
    method: "POST",
    headers: { "content-type": "application/json", ...headers },
    body: text,
  });
}

describe("the protocol", () => {
  it("passes the required checks of the graphql-http audit", async () => {
    const required = (await auditServer({ url: `${server.url}/graphql` })).filter(({ name }) =>
      name.startsWith("MUST"),
    );
    expect(required.length).toBeGreaterThan(10);
    expect(required.filter(({ status }) => status !== "ok").map(({ name }) => name)).toEqual([]);
  });

  it("answers a persisted query by its hash, over GET too, once it has seen it", async () => {
    const query = `{ artist(name: "Metallica") { name } }`;
    const extensions = {
      persistedQuery: { version: 1, sha256Hash: createHash("sha256").update(query).digest("hex") },
    };
    const byHash = async (): Promise<Json> => {
      const search = new URLSearchParams({ extensions: JSON.stringify(extensions) });
      return (
        await fetch(`${server.url}/graphql?${search}`, { headers: { "apollo-require-preflight": "1" } })
      ).json();
    };
    expect((await byHash()).errors[0].extensions.code).toBe("PERSISTED_QUERY_NOT_FOUND");
    await post(server.url, { query, extensions });
    expect(await byHash()).toEqual({ data: { artist: { name: "Metallica" } } });
  });

  it("resolves references as a subgraph, and only then", async () => {
    const { artist } = await server.query(`{ artist(name: "Metallica") { id } }`);
    const query =
      "query ($refs: [_Any!]!) { _entities(representations: $refs) { ... on Track { name } ... on Artist { name } } }";
    const refs = [
      { __typename: "Track", key: "modest-mouse-float-on" },
      { __typename: "Artist", ...artist },
      { __typename: "Track", ...artist },
    ];
    for (let run = 0; run < 4; run++) {
      expect(await strict.query(query, { refs })).toEqual({
        _entities: [{ name: "Float On" }, { name: "Metallica" }, null],
      });
    }
    expect((await server.request(query, { refs })).code).toBe("GRAPHQL_VALIDATION_FAILED");
  });

  it("names the fault in a request, before and after its query is compiled", async () => {
    const query =
      "query ($first: Int, $kind: EntityKind!) { entities(kind: $kind, first: $first) { edges { cursor } } }";
    for (let run = 0; run < 4; run++) {
      expect(await server.request(query, { kind: "GENRE" })).toMatchObject({
        status: 200,
        errors: undefined,
      });
      expect(await server.request(query, { kind: "ALBUM" })).toMatchObject({
        status: 400,
        code: "BAD_USER_INPUT",
      });
      expect(await server.request(query, { kind: "GENRE", first: null })).toMatchObject({
        status: 400,
        code: "BAD_USER_INPUT",
      });
      expect((await server.request(query, { kind: "GENRE", first: 101 })).errors).toEqual([
        {
          message: "`first` must be from 0 to 100, got 101.",
          locations: [expect.anything()],
          path: ["entities"],
          extensions: { code: "BAD_USER_INPUT" },
        },
      ]);
    }
    expect((await server.request("{ nope }")).code).toBe("GRAPHQL_VALIDATION_FAILED");
    expect((await server.request("query A { __typename } query B { __typename }")).code).toBe(
      "OPERATION_RESOLUTION_FAILURE",
    );
    expect(await (await post(server.url, "{")).json()).toMatchObject({
      errors: [{ extensions: { code: "BAD_REQUEST" } }],
    });
  });
});

describe("limits", () => {
  const nested = (levels: number, first: number): string =>
    `{ artist(name: "Metallica") { ${`children(first: ${first}) { edges { node { `.repeat(levels)} name ${"} } } ".repeat(levels)} } }`;
  const aliased = (count: number): string =>
    `{ ${Array.from({ length: count }, (_, at) => `a${at}: __typename`).join(" ")} }`;

  it.each([
    ["cost", nested(3, 100), /costs/],
    [
      "cost beside a negative page",
      nested(3, 100).replace("{", `{ x: entities(kind: TRACK, first: -9999999) { edges { cursor } }`),
      /costs/,
    ],
    ["depth", nested(7, 1), /depth/],
    ["aliases", aliased(501), /aliases/],
    ["repeats", `{ ${"__typename ".repeat(101)} }`, /times/],
  ])("refuse a query for its %s", async (_, query, reason) => {
    const { status, code, errors } = await server.request(query);
    expect([status, code]).toEqual([400, "QUERY_TOO_COSTLY"]);
    expect(errors![0].message).toMatch(reason);
  });

  it("do not lend a cheap request's cost to a dear one of the same query", async () => {
    const query = `query ($n: Int) ${nested(3, 1).replaceAll("first: 1", "first: $n")}`;
    expect((await server.request(query, { n: 1 })).code).toBeUndefined();
    expect((await server.request(query, { n: 100 })).code).toBe("QUERY_TOO_COSTLY");
  });

  it("refuse too many tokens and too large a body", async () => {
    expect((await server.request(aliased(4000))).errors![0].message).toMatch(/10000 tokens/);
    expect(await server.request("{ __typename }", { text: "x".repeat(1_100_000) })).toMatchObject({
      status: 413,
      code: "QUERY_TOO_COSTLY",
    });
  });

  it("refuse a subscription, and variables nested deeply enough to overflow the stack", async () => {
    expect((await server.request("subscription { plays }")).code).toBe("GRAPHQL_VALIDATION_FAILED");
    const nested = "[".repeat(50_000) + "]".repeat(50_000);
    const response = await post(server.url, `{"query": "{ __typename }", "variables": {"a": ${nested}}}`);
    expect(((await response.json()) as Json).errors[0].extensions.code).toBe("BAD_USER_INPUT");
  });

  it("admit introspection, the deepest query, a hundred artists' lists and a history of 1,000 plays", async () => {
    expect((await server.query(getIntrospectionQuery())).__schema.types.length).toBeGreaterThan(50);
    for (let run = 0; run < 4; run++) expect((await server.request(nested(6, 1))).code).toBeUndefined();
    const many =
      "query ($names: [String!]) { artists(names: $names) { recommendedTracks { edges { score reason node { key name artists { name } } } } } }";
    expect((await server.query(many, { names: Array(100).fill("Metallica") })).artists).toHaveLength(100);
    const history = Array.from({ length: 1000 }, (_, at) => ({
      trackKey: at ? `a-long-track-key-${at}` : "modest-mouse-float-on",
      playedAt: "2026-06-01T12:00:00Z",
    }));
    const { playlist } = await server.query(
      "query ($history: [PlayInput!]) { playlist(input: { history: $history }) { items { score } } }",
      { history },
    );
    expect(playlist.items).toHaveLength(30);
  });

  it("give up on a query that waits too long", async () => {
    vi.spyOn(strict.store, "readStations").mockReturnValueOnce(new Promise(() => {}));
    expect((await strict.request(EVIDENCE)).errors).toMatchObject([
      { message: "The query took more than 0.2 s." },
    ]);
  });

  it("slow down one address, and leave the probes alone", async () => {
    const limited = await startTestServer({ maxRequestsPerSecond: 2 });
    const answers = await Promise.all(Array.from({ length: 10 }, () => limited.request("{ __typename }")));
    expect(answers).toContainEqual(expect.objectContaining({ status: 429, code: "RATE_LIMITED" }));
    expect((await fetch(`${limited.url}/readyz`)).status).toBe(200);
    await limited.close();
  });
});

describe("exposure", () => {
  it("is loopback, with no origin allowed but those listed", async () => {
    const allowed = async (url: string, origin: string) =>
      (await post(url, { query: "{ __typename }" }, { origin })).headers.get("access-control-allow-origin");
    expect(server.url).toMatch(/^http:\/\/127\.0\.0\.1:/);
    expect(await allowed(server.url, FRONTEND)).toBeNull();
    expect(await allowed(strict.url, FRONTEND)).toBe(FRONTEND);
    expect(await allowed(strict.url, "https://other.example.com")).toBeNull();
  });

  it("refuses another site's name on every path, unless it is listed", async () => {
    const status = (url: string, host: string) =>
      new Promise((resolve) =>
        get(url, { headers: { host } }, (response) => resolve(response.resume().statusCode)),
      );
    for (const path of ["/graphql?query={__typename}", "/", "/metrics", "/nothing"])
      expect(await status(server.url + path, "other.example")).toBe(403);
    expect(await status(`${server.url}/readyz`, "localhost:8080")).toBe(200);
    expect(await status(`${server.url}/readyz`, "api.example.com")).toBe(403);
    expect(await status(`${strict.url}/readyz`, "api.example.com")).toBe(200);
  });

  it("names input files to editors only", async () => {
    const { station, track } = await server.query(
      `{ station(key: "canyon") { id } track(key: "modest-mouse-float-on") { id } }`,
    );
    const query = `query ($parent: ID!, $child: ID!) {
      activeBuild { settings { value } gateFailures report { totals { read } rejectCauses { cause } notes files { name } } }
      builds { report { files { name } } }
      explainLink(parent: $parent, child: $child) { summary sourceFiles { name } }
      explainRecommendation(seeds: [{ id: $parent }], item: $child) { summary link { sourceFiles { name } } }
    }`;
    const variables = { parent: station.id, child: track.id };
    for (const [token, code] of [
      [undefined, "UNAUTHENTICATED"],
      [await server.token("listener"), "FORBIDDEN"],
    ]) {
      const { data, errors } = await server.request(query, variables, token);
      expect(errors!.map(({ extensions }) => extensions!.code)).toEqual(Array(5).fill(code));
      expect(data.activeBuild.report.totals.read).toBeGreaterThan(0);
      expect(JSON.stringify(data)).not.toContain(".csv");
    }
    const { activeBuild, explainLink } = await server.query(query, variables, await server.token());
    expect(activeBuild.report.files).toContainEqual({ name: "listens.csv.gz" });
    expect(explainLink.sourceFiles).toEqual([{ name: "spins.csv.gz" }]);
  });

  it("masks an unexpected error, and logs it under the request's id", async () => {
    const reads = vi.spyOn(server.store, "readStations").mockRejectedValue(new Error("MATCH (secret)"));
    for (let run = 0; run < 4; run++) {
      const response = await post(server.url, { query: EVIDENCE }, { "x-request-id": `trace-${run}` });
      const text = await response.text();
      expect(JSON.parse(text)).toMatchObject({
        data: { station: { name: "The Anvil" } },
        errors: [{ extensions: { code: "INTERNAL_SERVER_ERROR" } }],
      });
      expect(text).not.toMatch(/secret|stack|\.ts/);
      expect(response.headers.get("x-request-id")).toBe(`trace-${run}`);
      expect(server.logLines).toContainEqual(
        expect.objectContaining({
          requestId: `trace-${run}`,
          err: expect.objectContaining({ message: "MATCH (secret)" }),
        }),
      );
    }
    reads.mockRestore();
  });

  it("asks for the right token before a mutation, and keeps it out of the log", async () => {
    const block = `mutation { entityBlock(id: "x", reason: "test") { userErrors { code } } }`;
    const listener = await server.token("listener");
    expect((await server.request(block)).code).toBe("UNAUTHENTICATED");
    expect((await server.request(block, {}, `${await server.token()}x`)).code).toBe("UNAUTHENTICATED");
    expect((await server.request(block, {}, listener)).code).toBe("FORBIDDEN");
    expect(JSON.stringify(server.logLines)).not.toContain(listener);
  });

  it("counts requests and errors for Prometheus", async () => {
    await server.request("{ nope }");
    const metrics = await (await fetch(`${server.url}/metrics`)).text();
    expect(metrics).toMatch(/^horotone_ready 1$/m);
    expect(metrics).toMatch(
      /^horotone_http_request_duration_seconds_count\{route="\/graphql",status="400"\} [1-9]/m,
    );
    expect(metrics).toMatch(/^horotone_graphql_errors_total\{code="GRAPHQL_VALIDATION_FAILED"\} [1-9]/m);
  });

  it("serves the console's page for its routes under a strict policy, and 404 to scripts", async () => {
    for (const path of ["/", "/entity/abc"]) {
      const response = await fetch(server.url + path, { headers: { accept: "text/html" } });
      expect(await response.text()).toContain("<script");
      expect(response.headers.get("content-security-policy")).toMatch(/^default-src 'self'; (?!.*unsafe)/);
    }
    expect((await fetch(`${server.url}/assets/none.js`)).status).toBe(404);
  });
});
