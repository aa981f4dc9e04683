import { createHash } from "node:crypto";
import { getIntrospectionQuery } from "graphql";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { aliased, heavyQueries, readCatalogue, type Catalogue } from "../../bench/api/heavy-queries.js";
import { ServerProcess, type GraphQLRequest } from "../../bench/api/server-process.js";
import { strain, strainWithSeed } from "../../bench/api/strain.js";
import { createSchema } from "../../src/api/schema.js";
import { asSubgraph } from "../../src/api/subgraph.js";
import { serverSettings } from "../../src/core/settings/server.js";
import { scratchFolder } from "../support/cli.js";
import { neo4jEnvironment, openTestStore } from "../support/neo4j.js";
import { ensureSample } from "../support/server.js";

const SEEDS = Number(process.env.HOROTONE_TEST_QUERIES ?? 100);
/** Several times the longest hold on an idle machine. */
const MAX_HELD_MS = 2000;
/** The caches that these queries can fill, added up. */
const CACHE_MEGABYTES = 200;
const MEGABYTES_PER_QUERY = 0.5;

let server: ServerProcess;
let catalogue: Catalogue;
beforeAll(async () => {
  const store = await openTestStore();
  await ensureSample(store).finally(() => store.close());
  server = await ServerProcess.horotone({
    ...neo4jEnvironment(),
    HOROTONE_HOME: scratchFolder(),
    HOROTONE_SUBGRAPH: "true",
    HOROTONE_COMPILE_AFTER_RUNS: "0",
    HOROTONE_TRUSTED_PROXIES: "127.0.0.1",
  });
  catalogue = await readCatalogue(server);
});
afterAll(() => server.stop());

const many = <Item>(length: number, make: (at: number) => Item): Item[] =>
  Array.from({ length }, (_, at) => make(at));

/** The megabytes that some requests leave in the server. */
async function keptAfter(count: number, send: (at: number) => Promise<unknown>): Promise<number> {
  const before = await server.liveMegabytes();
  for (let at = 0; at < count; at++) await send(at);
  // Buffers that one collection finds dead are counted until the next.
  await server.liveMegabytes();
  return (await server.liveMegabytes()) - before;
}

describe("a request with no token", () => {
  const seeded = (selection: string, seeds: object[]): GraphQLRequest => ({
    query: `query ($seeds: [SeedInput!]!) { recommendedTracks(seeds: $seeds, first: 0) { ${selection} } }`,
    variables: { seeds },
  });

  it.each<[string, GraphQLRequest]>([
    [
      "long names in many lookups",
      {
        query: `query ($n: [String!]) { ${aliased(499, "tracks(names: $n) { id @skip(if: true) }")} }`,
        variables: { n: many(1000, (at) => `${at}`.padEnd(500, "x")) },
      },
    ],
    [
      "many playlists of 10,000 plays",
      {
        query: `query ($h: [PlayInput!]) { ${aliased(90, "playlist(input: { history: $h, size: 1 }) { model }")} }`,
        variables: { h: many(10_000, () => ({ trackKey: "modest-mouse-float-on" })) },
      },
    ],
    [
      "one long list of rules for many lists",
      {
        query: `query ($keys: [String!], $r: RulesInput) { artists(keys: $keys) { recommendedTracks(first: 1, rules: $r) { confidence } } }`,
        variables: { keys: many(1000, () => "metallica"), r: { recentlyPlayed: many(10_000, String) } },
      },
    ],
    [
      "a huge seed sent back 200 times",
      seeded(aliased(200, "unknownSeeds"), [{ kind: "TRACK", key: "x".repeat(1_000_000) }]),
    ],
    [
      "a huge seed sent back by compiled code",
      seeded(aliased(20, "unknownSeeds"), [{ kind: "TRACK", key: "x".repeat(1_000_000) }]),
    ],
    [
      "many seeds sent back 499 times",
      seeded(
        aliased(499, "unknownSeeds"),
        many(2000, (at) => ({ id: `${at}` })),
      ),
    ],
    [
      "fields of an empty page",
      {
        query: `query ($keys: [String!]) { artists(keys: $keys) { parents(first: 0) { ${aliased(499, "totalCount")} } } }`,
        variables: { keys: many(1000, () => "metallica") },
      },
    ],
    [
      "a huge alias",
      { query: `{ entities(kind: TRACK, first: 100) { edges { ${"a".repeat(900_000)}: cursor } } }` },
    ],
    [
      "introspection many times over",
      { query: `{ __schema { types { fields { type { fields { ${aliased(499, "description")} } } } } } }` },
    ],
    [
      "fragments that multiply an argument",
      {
        query: `{ ${"...A ".repeat(90)} } fragment A on Query { artists(keys: [${'"x" '.repeat(9000)}]) { id } }`,
      },
    ],
  ])("is refused for %s", async (_, request) => {
    const { heldMs, ...answer } = await strain(server, request);
    expect(answer).toMatchObject({ isAdmitted: false, codes: ["QUERY_TOO_COSTLY"] });
    expect(heldMs).toBeLessThan(MAX_HELD_MS);
  });

  it.each<[string, GraphQLRequest]>([
    [
      "a huge id",
      {
        query: `query ($id: ID!) { ${aliased(4, "distance(from: $id, to: $id)")} }`,
        variables: { id: "x".repeat(1_000_000) },
      },
    ],
    [
      "a huge listener's key",
      {
        query: `query ($k: String) { playlist(input: { listenerKey: $k, seeds: [{ kind: ARTIST, key: "metallica" }] }) { model } }`,
        variables: { k: "x".repeat(1_000_000) },
      },
    ],
    [
      "a huge bad variable",
      {
        query: "query ($r: RulesInput) { recommendedTracks(seeds: [], rules: $r) { confidence } }",
        variables: { r: Object.fromEntries(many(60_000, (at) => [`k${at}`, 1])) },
      },
    ],
    [
      "thousands of failures",
      {
        query: `query ($keys: [String!]) { ${aliased(5, "artists(keys: $keys) { children(first: -1) { totalCount } }")} }`,
        variables: { keys: many(1000, () => "metallica") },
      },
    ],
  ])("gets a short answer to %s", async (_, request) => {
    const { codes, answerBytes, heldMs } = await strain(server, request);
    expect(codes).toEqual(["BAD_USER_INPUT"]);
    expect(answerBytes).toBeLessThan(200_000);
    expect(heldMs).toBeLessThan(MAX_HELD_MS);
  });

  it.each([45, 60])("lets others in between its %d slow fields", async (count) => {
    const list = (at: number) =>
      `playlist(input: { historyTrackKeys: $keys, adventure: ${at / 100} }) { items { reason } }`;
    const query = `query ($keys: [String!]) { ${aliased(count, list)} }`;
    const variables = { keys: catalogue.TRACK.slice(0, 1000).map(({ key }) => key) };
    // The first run also compiles the smaller query, which uses up its first turn.
    for (let run = 0; run < 2; run++)
      expect((await strain(server, { query, variables })).probes).toBeGreaterThan(3);
  });

  it("is answered when it is heavy but within the limits, and holds nobody up", async () => {
    const requests = { ...heavyQueries(catalogue), introspection: { query: getIntrospectionQuery() } };
    for (const [name, request] of Object.entries(requests)) {
      const { codes, heldMs } = await strain(server, request);
      expect(codes, name).toEqual([]);
      expect(heldMs, name).toBeLessThan(MAX_HELD_MS);
    }
  });
});

describe("memory stays bounded after", () => {
  const post = async (body: object, headers = {}): Promise<string> => {
    const init = {
      method: "POST",
      headers: { "content-type": "application/json", ...headers },
      body: JSON.stringify(body),
    };
    return (await fetch(`${server.url}/graphql`, init)).text();
  };

  it("queries padded with short comments, which are refused", async () => {
    const padded = (at: number) => ({ query: `{ a${at}: __typename }${"#\n".repeat(340_000)}` });
    expect((await server.request(padded(0))).errors![0].message).toMatch(/10000 comments/);
    expect(await keptAfter(64, (at) => server.request(padded(at)))).toBeLessThan(25);
  });

  it("persisted queries padded in every way that is admitted", async () => {
    const paddings = [`#${"é€".repeat(15)}\n`.repeat(9999), "\n".repeat(500_000), " ".repeat(1_000_000)];
    const kept = await keptAfter(150, async (at) => {
      const query = `${paddings[at % 3]}{ a${at}: __typename }`;
      const persistedQuery = { version: 1, sha256Hash: createHash("sha256").update(query).digest("hex") };
      expect(await post({ query, extensions: { persistedQuery } })).toContain("Query");
    });
    expect(kept).toBeLessThan(32 + 16 + 64);
  });

  it("clients with long forwarded addresses", async () => {
    const ask = (at: number) =>
      post({ query: "{ __typename }" }, { "x-forwarded-for": `${at}`.padEnd(15_000, "x") });
    expect(await keptAfter(1000, ask)).toBeLessThan(7);
  });

  it(
    "random queries as large as are admitted, none of which holds the process for long",
    { timeout: 1000 * SEEDS },
    async () => {
      const schema = asSubgraph(createSchema());
      const admitted: GraphQLRequest[] = [];
      const kept = await keptAfter(SEEDS, async (seed) => {
        const { request, isAdmitted, codes, heldMs, answerBytes } = await strainWithSeed(
          server,
          schema,
          catalogue,
          seed,
        );
        if (isAdmitted) admitted.push(request);
        expect(codes, `seed ${seed}`).not.toContain("INTERNAL_SERVER_ERROR");
        expect(heldMs, `seed ${seed}`).toBeLessThan(MAX_HELD_MS);
        expect(answerBytes, `seed ${seed}`).toBeLessThan(serverSettings.parse({}).maxResponseBytes);
      });
      expect(admitted.length).toBeGreaterThan(0.8 * SEEDS);
      expect(kept).toBeLessThan(Math.min(CACHE_MEGABYTES, MEGABYTES_PER_QUERY * SEEDS));
      // The caches now hold what they will, so anything more that a repeat leaves is a leak.
      expect(await keptAfter(admitted.length, (at) => server.request(admitted[at]))).toBeLessThan(10);
    },
  );
});
