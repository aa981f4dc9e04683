import fc from "fast-check";
import { compileQuery } from "graphql-jit";
import { afterAll, beforeAll, expect, it, vi } from "vitest";
import { readCatalogue, type Catalogue } from "../../bench/api/heavy-queries.js";
import { randomQuery } from "../../bench/api/random-queries.js";
import type { GraphQLRequest } from "../../bench/api/server-process.js";
import { createSchema } from "../../src/api/schema.js";
import { asSubgraph } from "../../src/api/subgraph.js";
import { startSampleServer, startTestServer, type Json, type TestServer } from "../support/server.js";

vi.mock("graphql-jit", { spy: true });

const RUNS = Number(process.env.HOROTONE_TEST_QUERIES ?? 300);

let compiling: TestServer;
let interpreting: TestServer;
let catalogue: Catalogue;
beforeAll(async () => {
  compiling = await startSampleServer({ subgraph: true, compileAfterRuns: 0, logLevel: "error" });
  interpreting = await startTestServer({ subgraph: true, compileAfterRuns: 1e9, logLevel: "error" });
  catalogue = await readCatalogue({
    list: async (kind) => {
      const { entities } = await interpreting.query(
        `{ entities(kind: ${kind}, first: 100) { edges { node { id key name } } } }`,
      );
      return entities.edges.map(({ node }: Json) => node);
    },
  });
});
afterAll(() => Promise.all([compiling.close(), interpreting.close()]));

/** Compares the answers as text, so that the order of fields and of errors counts too. */
async function sameAnswer({ query, variables }: GraphQLRequest) {
  const [compiled, interpreted] = await Promise.all(
    [compiling, interpreting].map((server) => server.request(query, variables)),
  );
  expect(JSON.stringify(compiled, null, 1), `${query} ${JSON.stringify(variables)}`).toBe(
    JSON.stringify(interpreted, null, 1),
  );
  return compiled;
}

it("a compiled query answers as an interpreted one does", { timeout: 300 * RUNS }, async () => {
  const schema = asSubgraph(createSchema());
  await fc.assert(
    fc.asyncProperty(fc.noShrink(fc.noBias(fc.nat())), fc.constantFrom(0, 0.1, 0.3), async (seed, scale) => {
      const { code } = await sameAnswer(randomQuery(schema, catalogue, seed, scale));
      expect(["GRAPHQL_VALIDATION_FAILED", "INTERNAL_SERVER_ERROR"]).not.toContain(code);
    }),
    { seed: 14, numRuns: RUNS },
  );
  expect(vi.mocked(compileQuery).mock.calls.length).toBeGreaterThan(RUNS / 2);
});

it("finds a reference whose key is a variable", async () => {
  const query = `query ($k: String!) { _entities(representations: [{ __typename: "Artist", key: $k }]) { ... on Artist { name } } }`;
  const { data } = await sameAnswer({ query, variables: { k: "metallica" } });
  expect(data).toEqual({ _entities: [{ name: "Metallica" }] });
});

it.each([
  [
    "an alias that JavaScript treats specially",
    `{ __proto__: artist(key: "metallica") { constructor: name } }`,
  ],
  [
    "two failures in one object",
    `{ artist(key: "metallica") { children(first: -1) { totalCount } parents(first: 101) { totalCount } } }`,
  ],
  [
    "a variable left out of a list",
    `query ($key: String = "metallica", $none: ID) { artists(keys: [$key]) { id } neighbourhood(around: $none, first: 2) { entities { id } } }`,
  ],
])("answers alike with %s", async (_, query) => {
  expect((await sameAnswer({ query })).status).toBe(200);
});
