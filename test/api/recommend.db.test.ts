import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { encodeId } from "../../src/api/relay/node.js";
import { runCypher } from "../support/neo4j.js";
import { startSampleServer, startTestServer, type Json, type TestServer } from "../support/server.js";
import { cliJson } from "../support/cli.js";

let server: TestServer;
let metallica: Json;
let strait: Json;
let listener: string;

const TRACK = "id key name explicit artists { id name } genre { name }";
const ITEM = "score distance reason fallback";

async function tracks(seeds: object[], args: object = {}) {
  const query = `query($seeds: [SeedInput!]!, $first: Int! = 20, $after: String, $rules: RulesInput, $model: Model, $adventure: Float) {
    recommendedTracks(seeds: $seeds, first: $first, after: $after, rules: $rules, model: $model, adventure: $adventure) {
      edges { ${ITEM} contributions { basis amount seed { id } } node { ${TRACK} plays } }
      pageInfo { hasNextPage endCursor } removed { rule count } unknownSeeds } }`;
  return (await server.query(query, { seeds, ...args })).recommendedTracks;
}

const PLAYLIST = `query($input: PlaylistInput!) {
  playlist(input: $input) { model week experiment { name variant } unknownSeeds items { ${ITEM} track { ${TRACK} } } } }`;
const playlist = async (input: object, token?: string) =>
  (await server.query(PLAYLIST, { input }, token)).playlist;
const keysOf = (list: Json): string[] =>
  (list.edges ?? list.items).map((item: Json) => (item.node ?? item.track).key);
const genresOf = (list: Json): string[] =>
  (list.edges ?? list.items).map((item: Json) => (item.node ?? item.track).genre.name);
const ownKeys = async (artist: Json) =>
  keysOf(await tracks([{ id: artist.id }], { rules: { allow: [artist.id] } }));

beforeAll(async () => {
  server = await startSampleServer();
  const fields = "id key genre { id name }";
  ({ metallica, strait } = await server.query(
    `{ metallica: artist(name: "Metallica") { ${fields} } strait: artist(name: "George Strait") { ${fields} } }`,
  ));
  [listener] = (await server.store.readEvidence((await server.store.state()).activeBuildId!)).listeners.keys;
});
afterAll(() => server.close());

describe("recommendedTracks", () => {
  it.each(["DEFAULT", "VECTORS", "EVIDENCE", "CMF"])(
    "%s ranks best first, with a distance and a reason",
    async (model) => {
      const list = await tracks([{ id: metallica.id }], { model });
      const scores = list.edges.map(({ score }: Json) => score);
      expect(scores).toHaveLength(20);
      expect(scores).toEqual(scores.toSorted((a: number, b: number) => b - a));
      expect(genresOf(list).filter((genre) => genre === metallica.genre.name).length).toBeGreaterThan(10);
      const [{ distance, reason, node }] = list.edges;
      expect(reason).toContain("Metallica");
      const measured = await server.query("query($a: ID!, $b: ID!) { distance(from: $a, to: $b) }", {
        a: metallica.id,
        b: node.id,
      });
      expect(distance).toBeCloseTo(measured.distance, 9);
    },
  );

  it("claims a direct link only where Neo4j has one", async () => {
    const { edges } = await tracks([{ id: metallica.id }], { first: 100 });
    const linked = await runCypher("MATCH (:Artist {key: $key})-[:FEATURES_TRACK]->(t) RETURN t.key AS key", {
      key: metallica.key,
    });
    const claimed = edges.filter(({ contributions }: Json) =>
      contributions.some(({ basis }: Json) => basis === "LINK"),
    );
    expect(claimed.length).toBeGreaterThan(0);
    expect(linked.map(({ key }: Json) => key)).toEqual(
      expect.arrayContaining(claimed.map(({ node }: Json) => node.key)),
    );
  });

  it("joins pages into the unpaged list, under every rule at once", async () => {
    const seeds = [{ id: metallica.id }, { kind: "ARTIST", key: strait.key, weight: 0.7 }];
    const rules = { maxPerArtist: 2, artistSpacing: 2, allowExplicit: false, excludeSeedArtists: true };
    const whole = await tracks(seeds, { first: 42, rules });
    const joined: string[] = [];
    let page;
    for (let count = 0; count < 6; count++) {
      page = await tracks(seeds, { first: 7, rules, after: page?.pageInfo.endCursor });
      joined.push(...keysOf(page));
    }
    expect(joined).toHaveLength(42);
    expect(joined).toEqual(keysOf(whole));
    expect(page.removed).toEqual(whole.removed);
    expect(whole.removed.map(({ rule }: Json) => rule)).toEqual(
      expect.arrayContaining(["EXCLUDE_SEED_ARTISTS", "MAX_PER_ARTIST"]),
    );
    expect(whole.edges.some(({ node }: Json) => node.explicit)).toBe(false);
  });

  it("serves both of two tastes, and steers away from a negative seed", async () => {
    const both = genresOf(await tracks([{ id: metallica.id }, { id: strait.id }]));
    for (const { genre } of [metallica, strait])
      expect(both.filter((name) => name === genre.name).length).toBeGreaterThanOrEqual(5);
    expect(genresOf(await tracks([{ id: metallica.id }, { id: strait.genre.id, weight: -1 }]))).not.toContain(
      strait.genre.name,
    );
  });

  it("keeps of a disliked genre only the artist who is liked", async () => {
    const seeds = `[{ id: "${metallica.id}" }, { id: "${strait.id}" }, { id: "${strait.genre.id}", weight: -1 }]`;
    const { recommendedTracks } = await server.query(
      `{ recommendedTracks(seeds: ${seeds}) { confidence edges { node { artists { id genre { id } } } } } }`,
    );
    const leads = recommendedTracks.edges.map(({ node }: Json) => node.artists[0]);
    expect(
      new Set(leads.filter(({ genre }: Json) => genre.id === strait.genre.id).map(({ id }: Json) => id)),
    ).toEqual(new Set([strait.id]));
    expect(recommendedTracks.confidence).toBeGreaterThan(0.5);
  });

  it("reports unknown seeds, and labels the fallback", async () => {
    const list = await tracks([{ kind: "ARTIST", key: "nobody" }, { id: "nonsense" }], { first: 3 });
    expect(list.unknownSeeds).toEqual(["nobody", "nonsense"]);
    expect(list.edges).toEqual(
      Array(3).fill(
        expect.objectContaining({
          fallback: true,
          distance: null,
          reason: expect.stringMatching(/^Fallback/),
        }),
      ),
    );
  });

  it("recommends less played tracks as the dial turns", async () => {
    const plays = async (adventure: number) =>
      (await tracks([{ id: metallica.id }], { adventure })).edges.reduce(
        (sum: number, { node }: Json) => sum + node.plays,
        0,
      );
    expect(await plays(1)).toBeLessThan(await plays(0));
  });
});

describe("playlist", () => {
  it("leaves the history out, and favours its recent plays", async () => {
    const [metal, country] = [(await ownKeys(metallica)).slice(0, 3), (await ownKeys(strait)).slice(0, 3)];
    const dated = (recent: string[], old: string[]) => [
      ...recent.map((trackKey) => ({ trackKey, playedAt: "2026-03-01T10:00:00Z" })),
      ...old.map((trackKey) => ({ trackKey, playedAt: "2025-10-01" })),
    ];
    const list = await playlist({ history: dated(metal, country), historyTrackKeys: ["gone"], size: 10 });
    expect(list.unknownSeeds).toEqual(["gone"]);
    expect(keysOf(list).filter((key) => [...metal, ...country].includes(key))).toEqual([]);
    expect(genresOf(list)[0]).toBe(metallica.genre.name);
    expect(genresOf(await playlist({ history: dated(country, metal), size: 10 }))[0]).toBe(strait.genre.name);
  });

  it("gives a stored listener one list a week, and only with their token", async () => {
    const input = (week: string) => ({ listenerKey: listener, week, size: 10 });
    expect((await server.request(PLAYLIST, { input: input("2026-03-02") })).code).toBe("UNAUTHENTICATED");
    expect(
      (
        await server.request(
          PLAYLIST,
          { input: input("2026-03-02") },
          await server.token("listener", "another"),
        )
      ).code,
    ).toBe("FORBIDDEN");
    const history = "query($key: String!) { listenerHistory(key: $key) { entity { key } } }";
    expect((await server.request(history, { key: listener })).code).toBe("UNAUTHENTICATED");

    const token = await server.token("listener", listener);
    const [monday, sunday, next] = await Promise.all(
      ["2026-03-02", "2026-03-08", "2026-03-09"].map((week) => playlist(input(week), token)),
    );
    expect(monday.items).toHaveLength(10);
    expect(sunday).toEqual(monday);
    const played = (await server.query(history, { key: listener }, token)).listenerHistory.map(
      ({ entity }: Json) => entity.key,
    );
    expect(played.length).toBeGreaterThan(0);
    expect(keysOf(monday).filter((key) => [...keysOf(next), ...played].includes(key))).toEqual([]);
  });

  it("runs the variant that the command line predicts", async () => {
    const assigned = await cliJson([
      "experiment",
      "assign",
      "a",
      "b",
      "c",
      "d",
      "e",
      "f",
      "g",
      "h",
      "--experiment",
      "spring",
    ]);
    expect(new Set(assigned.map(({ variant }: Json) => variant)).size).toBe(2);
    for (const { listener: listenerKey, variant } of assigned) {
      const list = await playlist({ seeds: [{ id: strait.id }], listenerKey, experiment: "spring", size: 1 });
      expect(list).toMatchObject({ model: variant.toUpperCase(), experiment: { name: "spring", variant } });
    }
  });

  it("refuses at start a variant that is no model", async () => {
    await expect(startTestServer({ variants: "default=70,als=30" }, server.store)).rejects.toThrow(
      /"als" is not/,
    );
  });

  it.each([
    { size: 0 },
    { size: 201 },
    { adventure: 2 },
    { week: "03/02/2026" },
    { market: "Britain" },
    { market: "USA" },
    { market: "xx" },
    { allow: [encodeId("Artist", "nobody")] },
    { deny: [encodeId("Artist", "metallica"), "metallica"] },
    { deny: [encodeId("Build", "1")] },
    { recentlyPlayed: [encodeId("Track", "metallica-one")] },
    { maxPerArtist: 0 },
    { seeds: [{ key: "x" }] },
  ])("refuses %j", async (bad) =>
    expect((await server.request(PLAYLIST, { input: { historyTrackKeys: [], ...bad } })).code).toBe(
      "BAD_USER_INPUT",
    ),
  );
});

it("explainRecommendation names the first stage that drops a track", async () => {
  const seeds = [{ id: metallica.id }];
  const why = async (item: string, rules?: object) => {
    const query = `query($item: ID!, $seeds: [SeedInput!]!, $rules: RulesInput) {
      explainRecommendation(item: $item, seeds: $seeds, rules: $rules, first: 5) { outcome rule position summary } }`;
    return (await server.query(query, { item, seeds, rules })).explainRecommendation;
  };
  const ids = (await tracks(seeds)).edges.map(({ node }: Json) => node.id);
  const own = (await tracks(seeds, { rules: { allow: [metallica.id] } })).edges.map(
    ({ node }: Json) => node.id,
  );
  expect(await why(ids[1])).toMatchObject({ outcome: "RECOMMENDED", position: 2 });
  expect(await why(ids[9])).toMatchObject({
    outcome: "OUTRANKED",
    position: 10,
    summary: expect.stringContaining("number 10"),
  });
  expect(await why(ids[1], { deny: [ids[1]] })).toMatchObject({ outcome: "FILTERED", rule: "DENY" });
  expect(await why(own[1], { maxPerArtist: 1 })).toMatchObject({ outcome: "CAPPED", rule: "MAX_PER_ARTIST" });
  expect(await why(encodeId("Track", "unheard"))).toMatchObject({ outcome: "NO_DATA" });
});
