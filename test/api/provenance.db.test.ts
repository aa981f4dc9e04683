import { afterAll, beforeAll, expect, it, vi } from "vitest";
import { encodeId } from "../../src/api/relay/node.js";
import { runCypher } from "../support/neo4j.js";
import { startSampleServer, startTestServer, type Json, type TestServer } from "../support/server.js";

const WHY = `query ($parent: ID!, $child: ID!) {
  explainLink(parent: $parent, child: $child) {
    linked outcome summary kind blocked buildId parent { name } child { name } window { to } sourceFiles { name }
    outsideWindow { plays lastPlayed }
    evidence {
      source hits exposure priorFit score threshold weekly { hits } shortfall { moreHits } tracks { score entity { name } }
      prior { family alpha curve { rate density } } posterior { alpha beta interval { low } }
      standing { rank scores neighbours { entity { name } } }
    }
  }
}`;

let server: TestServer;
beforeAll(async () => void (server = await startSampleServer()));
afterAll(() => server.close());

const station = (key: string): string => encodeId("Station", key);
const track = (key: string): string => encodeId("Track", key);
const artist = (key: string): string => encodeId("Artist", key);
const why = async (parent: string, child: string): Promise<Json> =>
  (await server.query(WHY, { parent, child }, await server.token())).explainLink;

it("explains a link with the numbers that are on its relationship, and shows a marathon", async () => {
  const key = "willie-nelson-on-the-road-again";
  const { outcome, summary, evidence, sourceFiles } = await why(station("canyon"), track(key));
  const [{ link }] = (await runCypher(
    "MATCH (:Station {key: 'canyon'})-[r:SPINS_TRACK]->(:Track {key: $key}) RETURN properties(r) AS link",
    { key },
  )) as Json[];
  expect(outcome).toBe("LINKED");
  expect(evidence).toMatchObject({
    hits: link.spins,
    exposure: link.days,
    score: link.score,
    threshold: link.threshold,
  });
  expect(evidence.posterior).toMatchObject({ alpha: link.posteriorAlpha, beta: link.posteriorBeta });
  expect(evidence.weekly.reduce((sum: number, week: Json) => sum + week.hits, 0)).toBe(link.spins);
  expect(summary).toMatch(/alone had 2\d spins/);
  expect(sourceFiles).toEqual([{ name: "spins.csv.gz" }]);
});

it("explains links from completions, from co-listening and from the catalogue", async () => {
  expect((await why(artist("metallica"), artist("megadeth"))).evidence.source).toBe("COMPLETIONS");
  expect(await why(artist("pantera"), artist("metallica"))).toMatchObject({
    linked: true,
    evidence: { source: "LISTENS" },
    sourceFiles: [{ name: "listens.csv.gz" }],
  });
  expect(await why(encodeId("Genre", "metal"), artist("metallica"))).toMatchObject({
    outcome: "CATALOGUE",
    kind: "INCLUDES_ARTIST",
    evidence: null,
  });
});

it("says when all the plays are too old", async () => {
  expect(await why(station("anvil"), track("dolly-parton-jolene"))).toMatchObject({
    outcome: "OUTSIDE_WINDOW",
    outsideWindow: { plays: 5, lastPlayed: "2025-07-12" },
  });
});

it("answers for an unknown entity, and refuses what is no id", async () => {
  expect(await why(station("anvil"), track("nothing"))).toMatchObject({ outcome: "NO_DATA", child: null });
  expect((await server.request(WHY, { parent: "anvil", child: track("nothing") })).code).toBe(
    "BAD_USER_INPUT",
  );
});

it("reads the stations of many pairs in one round trip", async () => {
  const fresh = await startTestServer();
  const reads = vi.spyOn(fresh.store, "readStations");
  const fields = ["anvil", "canyon", "strobe", "anvil"].map(
    (key, at) => `a${at}: explainLink(parent: "${station(key)}", child: "${artist("queen")}") { outcome }`,
  );
  await fresh.query(`{ ${fields.join(" ")} }`);
  await fresh.close();
  expect(reads.mock.calls.map(([, parents]) => parents.length)).toEqual([3]);
});

it("shows an editor's block from the next request", async () => {
  const [parent, child] = [station("anvil"), track("metallica-enter-sandman")];
  await server.query(
    `mutation ($child: ID!) { entityBlock(id: $child, reason: "rights expired") { userErrors { code } } }`,
    { child },
    await server.token(),
  );
  expect(await why(parent, child)).toMatchObject({ linked: false, outcome: "BLOCKED", blocked: true });
});
