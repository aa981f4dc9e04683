import { afterAll, beforeAll, describe, expect, it, vi } from "vitest";
import { encodeCursor } from "../../src/api/relay/cursor.js";
import { encodeId } from "../../src/api/relay/node.js";
import { distance } from "../../src/math/ball.js";
import { runCypher } from "../support/neo4j.js";
import { startSampleServer, startTestServer, type Json, type TestServer } from "../support/server.js";

let server: TestServer;
let mouse: { id: string; key: string; embedding: number[] };
beforeAll(async () => {
  server = await startSampleServer();
  ({ artist: mouse } = await server.query(`{ artist(name: "modest MOUSE") { id key embedding } }`));
});
afterAll(() => server.close());

const PAGE = "edges { cursor node { id } } pageInfo { hasNextPage endCursor }";

async function page(field: string, first: number, after?: string): Promise<Json> {
  const query = `query ($id: ID!, $first: Int, $after: String) { entity(id: $id) { list: ${field}, first: $first, after: $after) { ${PAGE} } } }`;
  return (await server.query(query, { id: mouse.id, first, after })).entity.list;
}

describe("lookups", () => {
  it("answer the artist page alike, interpreted and compiled", async () => {
    const query = `query ArtistPage($name: String!, $after: String) {
      artist(name: $name) {
        id key name embedding
        recommendedTracks(first: 20, after: $after) {
          edges { score distance reason node { id key name artists { name } } }
          pageInfo { hasNextPage endCursor }
        }
        relatedArtists(first: 10) { edges { node { name } } }
        nearest(kind: TRACK, first: 10) { edges { distance node { key name } } }
        children(kind: TRACK, first: 10) { edges { score node { key name } } }
        parents(first: 10) { edges { node { __typename name } } }
      }
    }`;
    const { artist } = await server.query(query, { name: "Modest Mouse" });
    expect(artist.embedding).toHaveLength(15);
    expect(artist.recommendedTracks.edges).toHaveLength(20);
    expect(artist.nearest.edges).toHaveLength(10);
    expect(artist.parents.edges.length).toBeGreaterThan(0);
    const interpreting = await startTestServer({ compileAfterRuns: 1 });
    expect(await interpreting.query(query, { name: "Modest Mouse" }).finally(interpreting.close)).toEqual({
      artist,
    });
  });

  it("draw a track card from one query", async () => {
    const { track } = await server.query(
      `{ track(key: "modest-mouse-float-on") { name album explicit provisional genre { name } artists { name } attributes { name value } } }`,
    );
    expect(track).toEqual({
      name: "Float On",
      album: "Good News for People Who Love Bad News",
      explicit: false,
      provisional: false,
      genre: { name: "Indie Rock" },
      artists: [{ name: "Modest Mouse" }],
      attributes: [{ name: "year", value: "2004" }],
    });
  });

  it("find every kind, many at once, and null for the unknown", async () => {
    const data = await server.query(`{
      station(key: "anvil") { name format { name } }
      format(name: "rock") { name }
      genre(name: "METAL") { kind }
      artists(names: ["metallica", "Nobody At All"]) { name }
      track(isrc: "none") { name }
      search(text: "modest mouse flaot", first: 1) { __typename name }
    }`);
    expect(data).toEqual({
      station: { name: "The Anvil", format: { name: "Rock" } },
      format: { name: "Rock" },
      genre: { kind: "GENRE" },
      artists: [{ name: "Metallica" }, null],
      track: null,
      search: [{ __typename: "Track", name: "Float On" }],
    });
    expect((await server.request(`{ artist(key: "a", name: "b") { id } }`)).code).toBe("BAD_USER_INPUT");
  });

  it("refetch entities and builds by Relay id", async () => {
    const { activeBuild } = await server.query("{ activeBuild { id } }");
    const ids = [mouse.id, activeBuild.id, encodeId("Track", "none"), encodeId("Build", "none"), "?"];
    const { nodes, node } = await server.query(
      "query ($ids: [ID!]!, $id: ID!) { nodes(ids: $ids) { __typename id } node(id: $id) { id } }",
      { ids, id: mouse.id },
    );
    expect(nodes).toEqual([
      { __typename: "Artist", id: mouse.id },
      { __typename: "Build", id: activeBuild.id },
      null,
      null,
      null,
    ]);
    expect(node.id).toBe(mouse.id);
    expect(Buffer.from(mouse.id, "base64url").toString()).toBe(`Artist:${mouse.key}`);
  });
});

describe("links", () => {
  it("carry the numbers that Cypher reads from the relationships", async () => {
    const stored = await runCypher(`
      MATCH (:Station {key: 'anvil'})-[link:SPINS_TRACK]->(track)
      RETURN track.key AS key, link.score AS score, link.spins AS spins, link.posteriorAlpha / link.posteriorBeta AS spinRate
      ORDER BY score DESC, key`);
    const { station } = await server.query(`{ station(key: "anvil") {
      tracks: children(kind: TRACK, first: 100) { totalCount edges { score node { key } evidence { spins spinRate } } }
      artists: children(kind: ARTIST, first: 1) { edges { kind score evidence { trackCount tracks { score } } } }
      parents { edges { kind evidence { score } } }
    } }`);
    expect(
      station.tracks.edges.map(({ score, node, evidence }: Json) => ({ ...node, score, ...evidence })),
    ).toEqual(stored);
    expect(station.tracks.totalCount).toBe(stored.length);
    const [{ kind, score, evidence }] = station.artists.edges;
    expect([kind, evidence.tracks.length]).toEqual(["SPINS_ARTIST", evidence.trackCount]);
    expect(evidence.tracks.reduce((sum: number, track: Json) => sum + track.score, 0)).toBeCloseTo(score, 6);
    expect(station.parents.edges).toEqual([{ kind: "INCLUDES_STATION", evidence: null }]);
  });

  it("cost one round trip whatever the page size, and none without evidence or for a repeat", async () => {
    const fresh = await startTestServer();
    const reads = vi.spyOn(fresh.store, "readStations");
    const query = `query ($first: Int!, $evidence: Boolean!) { artist(name: "Metallica") { children(first: $first) { edges {
      evidence @include(if: $evidence) { score }
      node { parents(first: $first) { edges { score evidence @include(if: $evidence) { score } } } }
    } } } }`;
    for (const [first, evidence, trips] of [
      [40, false, 0],
      [2, true, 1],
      [40, true, 1],
      [40, true, 0],
    ] as const) {
      reads.mockClear();
      await fresh.query(query, { first, evidence });
      expect(reads).toHaveBeenCalledTimes(trips);
    }
    await fresh.close();
  });

  it.each(["SPINS_TRACK", "SPINS_ARTIST", "FEATURES_TRACK", "FEATURES_ARTIST"])(
    "of the kind %s have every property of their relationship as evidence",
    async (kind) => {
      const [{ parent, child, link }] = await runCypher(`
        MATCH (parent)-[link:${kind}]->(child) WHERE parent:Station OR parent:Artist
        RETURN parent.key AS parent, child.key AS child, properties(link) AS link
        ORDER BY link.score DESC, parent, child LIMIT 1`);
      const { found } =
        await server.query(`{ found: ${kind.startsWith("SPINS") ? "station" : "artist"}(key: ${JSON.stringify(parent)}) {
        children(kind: ${kind.split("_")[1]}, first: 100) { edges { node { key } evidence {
          score threshold priorAlpha priorBeta posteriorAlpha posteriorBeta spins days trials successes source trackCount
          tracks { key score posteriorAlpha posteriorBeta } } } } } }`);
      const { tracks, ...numbers } = found.children.edges.find(
        ({ node }: Json) => node.key === child,
      ).evidence;
      const column = (name: string) => tracks.map((track: Json) => track[name]);
      const summed = kind.endsWith("ARTIST") && {
        trackKeys: column("key"),
        trackScores: column("score"),
        posteriorAlphas: column("posteriorAlpha"),
        posteriorBetas: column("posteriorBeta"),
      };
      const given = Object.entries(numbers).filter(([, value]) => value !== null);
      expect({ ...Object.fromEntries(given), ...summed }).toEqual(link);
    },
  );

  it("chain into paths, ancestors and descendants", async () => {
    const { format, track } = await server.query(
      `{ format(name: "Alternative") { id } track(key: "modest-mouse-float-on") { id } }`,
    );
    const data = await server.query(
      `query ($from: ID!, $to: ID!) {
        paths(from: $from, to: $to) { links { parent { id } child { id } } }
        entity(id: $to) { ancestors(kind: FORMAT) { edges { hops node { id } link { kind } } } }
      }`,
      { from: format.id, to: track.id },
    );
    expect(data.paths).toHaveLength(5);
    for (const { links } of data.paths) {
      expect([format.id, ...links.map(({ child }: Json) => child.id)]).toEqual([
        ...links.map(({ parent }: Json) => parent.id),
        track.id,
      ]);
    }
    expect(data.entity.ancestors.edges).toContainEqual({
      hops: data.paths[0].links.length,
      node: format,
      link: { kind: "INCLUDES_STATION" },
    });
  });
});

describe("the ball", () => {
  it("gives the neighbours of a scan of the stored vectors", async () => {
    const stored = await runCypher<{ key: string; embedding: number[] }>(
      "MATCH (t:Track) RETURN t.key AS key, t.embedding AS embedding ORDER BY key",
    );
    const scan = stored.map(({ key, embedding }) => ({
      distance: distance(mouse.embedding, embedding),
      node: { key },
    }));
    const { entity } = await server.query(
      "query ($id: ID!) { entity(id: $id) { nearest(kind: TRACK, first: 50) { edges { distance node { key } } } } }",
      { id: mouse.id },
    );
    expect(entity.nearest.edges).toEqual(scan.sort((a, b) => a.distance - b.distance).slice(0, 50));
  });

  it("agrees on distance, depth, closest relatives and the neighbourhood", async () => {
    const relative = "{ distance node { id depth } }";
    const { entity, neighbourhood } = await server.query(
      `query ($id: ID!) {
        entity(id: $id) { depth closestParent ${relative} closestChild ${relative} }
        neighbourhood(around: $id, first: 50) { entities { id } links { parent { id } } }
      }`,
      { id: mouse.id },
    );
    expect(entity.closestParent.node.depth).toBeLessThan(entity.depth);
    expect(entity.closestChild.node.depth).toBeGreaterThan(entity.depth);
    const between = await server.query("query ($a: ID!, $b: ID!) { distance(from: $a, to: $b) }", {
      a: mouse.id,
      b: entity.closestChild.node.id,
    });
    expect(between.distance).toBeCloseTo(entity.closestChild.distance, 9);
    expect(neighbourhood.entities).toHaveLength(50);
    expect(neighbourhood.links).toContainEqual({ parent: { id: mouse.id } });
  });
});

describe("pages", () => {
  const LISTS = [
    "nearest(kind: null",
    "children(kind: null",
    "parents(kind: null",
    "descendants(maxHops: 4",
    "ancestors(maxHops: 4",
  ];

  it.each(LISTS)("of %s) join into the unpaged list", async (field) => {
    const whole = await page(field, 99);
    const joined = [];
    for (let after: string | undefined, more = true; more && joined.length < 99;) {
      const { edges, pageInfo } = await page(field, 3, after);
      joined.push(...edges);
      ({ endCursor: after, hasNextPage: more } = pageInfo);
    }
    expect(joined.length).toBeGreaterThan(3);
    expect(joined).toEqual(whole.edges);
  });

  it.each([
    ["first: 101", "BAD_USER_INPUT"],
    ["first: -1", "BAD_USER_INPUT"],
    [`after: "nonsense"`, "BAD_USER_INPUT"],
    [`after: "${encodeCursor("older", { value: 1, key: "Track:x" })}"`, "STALE_CURSOR"],
  ])("refuse %s", async (argument, code) => {
    expect(
      (await server.request(`{ artist(name: "Metallica") { nearest(${argument}) { ${PAGE} } } }`)).code,
    ).toBe(code);
  });

  it("drop a blocked track from every list, open cursors included, but still look it up", async () => {
    const fields = ["nearest(kind: TRACK", "children(kind: TRACK", "descendants(kind: TRACK"];
    for (const field of fields) {
      const [first, second, third] = (await page(field, 3)).edges;
      const { id } = second.node;
      await server.query(
        `mutation ($id: ID!) { entityBlock(id: $id, reason: "test") { userErrors { code } } }`,
        { id },
        await server.token(),
      );
      expect((await page(field, 1, first.cursor)).edges).toEqual([third]);
      expect((await page(field, 1, second.cursor)).edges).toEqual([third]);
      expect(await server.query("query ($id: ID!) { entity(id: $id) { blocked } }", { id })).toEqual({
        entity: { blocked: true },
      });
    }
  });
});

describe("after edits", () => {
  it("an old key, id or name leads to the entity that it was merged into", async () => {
    const { old, kept } = await server.query(
      `{ old: artist(name: "Pixies") { id key } kept: artist(name: "Radiohead") { id } }`,
    );
    const merge = `mutation ($id: ID!, $into: ID!) { entityMerge(id: $id, into: $into, reason: "test") { userErrors { code } } }`;
    await server.query(merge, { id: old.id, into: kept.id }, await server.token());
    const found = await server.query(
      `query ($id: ID!, $key: String!) { node(id: $id) { id } byKey: artist(key: $key) { id } byName: artist(name: "pixies") { id } }`,
      old,
    );
    expect(found).toEqual({ node: kept, byKey: kept, byName: kept });
  });

  it("a new single is found by its ISRC and its title, marked provisional", async () => {
    const add = `mutation ($id: ID!) { trackAdd(input: { name: "Zugzwang", artists: [$id], isrc: "ZZAAA2700001" }, reason: "test") { userErrors { code } } }`;
    await server.query(add, { id: mouse.id }, await server.token());
    const found = await server.query(
      `{ track(isrc: "zz-aaa-27-00001") { name provisional } search(text: "zugz") { name } }`,
    );
    expect(found).toEqual({ track: { name: "Zugzwang", provisional: true }, search: [{ name: "Zugzwang" }] });
  });
});
