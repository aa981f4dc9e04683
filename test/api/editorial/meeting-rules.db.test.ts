import { afterAll, beforeAll, beforeEach, describe, expect, it } from "vitest";
import { runCypher } from "../../support/neo4j.js";
import { startTestServer, type Json } from "../../support/server.js";
import { attempt, edit, nodesOf } from "./editor.js";
import { artist, build, byId, rollBack, server, startOnScenes } from "./scenes.js";

const idOf = async (field: string, name: string): Promise<string> =>
  (await server.query(`{ found: ${field}(name: "${name}") { id } }`)).found.id;
const idsOf = (field: string, ...names: string[]) => Promise.all(names.map((name) => idOf(field, name)));

async function listFor(seed: string, field = "recommendedTracks"): Promise<Json[]> {
  const { entity } = await server.query(
    `{ entity(id: "${seed}") { list: ${field}(first: 100) { edges { score node { id name } } } } }`,
  );
  return entity.list.edges.map(({ score, node }: Json) => ({ ...node, score }));
}
const placeIn = async (seed: string, id: string) =>
  (await listFor(seed)).findIndex((item) => item.id === id) + 1;
const ruleCount = async () =>
  (await server.query("{ rules { totalCount } }", {}, await server.token())).rules.totalCount;

let firstBuild: string;
let anvil: string;

beforeAll(async () => {
  await startOnScenes();
  firstBuild = server.serving.current().build.id;
  anvil = await idOf("artist", "Anvil");
});
beforeEach(async () => {
  await runCypher("MATCH (edit:HorotoneRule|HorotoneAudit) DELETE edit");
  await runCypher("MATCH (state:HorotoneState) SET state.editorialRevision = state.editorialRevision + 1");
  await rollBack(firstBuild);
});
afterAll(() => server.close());

describe("steering", () => {
  it("gives a place to the newest of three pins, whose preview names those that it moves", async () => {
    const [first, second, third] = await idsOf("track", "Fern Song 1", "Willow Song 1", "Meadow Song 1");
    const pin = { seed: anvil, position: 3 };
    for (const id of [first, second]) await edit(server, "entityPin", { ...pin, id });
    const { effect } = await edit(server, "entityPin", { ...pin, id: third, preview: true });
    expect(effect).toMatchObject({ place: 3, listSeed: { id: anvil }, changesNothing: false });
    expect(effect.moved).toEqual([{ id: second }, { id: first }]);
    expect(effect.notes.join()).toMatch(/“Willow Song 1” moves from place 3 to place 4/);
    expect((await edit(server, "entityPin", { ...pin, id: third })).effect).toEqual(effect);
    expect((await listFor(anvil)).slice(2, 5).map(({ id }) => id)).toEqual([third, second, first]);
  });

  it("lets the newer of two promotions win, at the place that its preview gave", async () => {
    const { id, score } = (await listFor(anvil))[8];
    await edit(server, "entityPromote", { id, seed: anvil, boost: 5 });
    const { effect } = await edit(server, "entityPromote", { id, seed: anvil, boost: 1.5 });
    expect(effect.notes).toContain("It replaces a promotion by a factor of 5.");
    expect((await listFor(anvil))[effect.place - 1]).toMatchObject({
      id,
      score: expect.closeTo(score * 1.5, 9),
    });
  });

  it("recommends a linked track more strongly for a stronger link", async () => {
    const child = await idOf("track", "Fern Song 1");
    const scores: number[] = [];
    for (const strength of [0, 0.5, 1]) {
      const { effect } = await edit(server, "linkAdd", { parent: anvil, child, strength });
      expect(await placeIn(anvil, child)).toBe(effect.place);
      scores.push((await listFor(anvil))[effect.place - 1].score);
    }
    expect(scores[1]).toBeGreaterThan(scores[0]);
    expect(scores[2]).toBeGreaterThan(scores[1]);
  });
});

describe("a repeat", () => {
  it("of a block, sent to three servers at once, makes one rule, which one undo ends", async () => {
    const servers = [server, await startTestServer(), await startTestServer()];
    for (const name of ["Rivet", "Fern", "Willow"]) {
      const id = await idOf("artist", name);
      const payloads = await Promise.all(
        [...servers, ...servers].map((each) => edit(each, "entityBlock", { id })),
      );
      expect(new Set(payloads.map(({ rule }) => rule.id)).size).toBe(1);
      expect(await ruleCount()).toBe(1);
      await edit(server, "ruleUndo", { id: payloads[0].rule.id });
      expect((await byId(id)).blocked).toBe(false);
    }
    await Promise.all(servers.slice(1).map((each) => each.close()));
  });

  it("of a new track with no key gives the first rule", async () => {
    const add = () => edit(server, "trackAdd", { input: { name: "Hello", artists: [anvil] } });
    const [first, again] = [await add(), await add()];
    expect(again).toMatchObject({ rule: first.rule, entity: first.entity, effect: { changesNothing: true } });
  });
});

describe("a rename", () => {
  it.each([
    ["only", /Rivet/g],
    ["as well", /(?<=^loud0.*)Rivet/g],
  ])("keeps one artist, blocked, when the logs use the new name %s", async (_, pattern) => {
    const { id, plays } = await artist("Rivet");
    await edit(server, "entityRename", { id, name: "Rivet Lion" });
    await edit(server, "entityBlock", { id });
    const track = await idOf("track", "Rivet Song 1");
    await build({ rewrite: (row) => row.replace(new RegExp(`${pattern.source}(?=,)`), "Rivet Lion") });
    for (const name of ["Rivet", "Rivet Lion"])
      expect(await artist(name)).toMatchObject({ id, name: "Rivet Lion", plays, blocked: true });
    expect(await byId(track)).toMatchObject({ id: track, blocked: true });
    expect(JSON.stringify(await listFor(anvil))).not.toContain("Rivet");
  });

  it.each([
    ["track", "Fern Song 1"],
    ["station", "soft1"],
    ["genre", "Folk"],
  ])("keeps the id of a %s when the logs follow it", async (field, name) => {
    const before = await byId(await idOf(field, name));
    await edit(server, "entityRename", { id: before.id, name: "Quiet Hours" });
    await build({ rewrite: (row) => row.replace(name, "Quiet Hours") });
    expect(await byId(await idOf(field, "Quiet Hours"))).toEqual(before);
  });

  it("of a genre leaves one genre for an artist who is then given the new name", async () => {
    const metal = await idOf("genre", "Metal");
    await edit(server, "entityRename", { id: metal, name: "Heavy" });
    await edit(server, "artistGenreSet", { id: await idOf("artist", "Fern"), genre: "Heavy" });
    const expectOneGenre = async (others: string[]) => {
      const { entities } = await server.query("{ entities(kind: GENRE) { edges { node { name } } } }");
      expect(
        nodesOf(entities)
          .map(({ name }): string => name)
          .sort(),
      ).toEqual([...others, "Heavy"]);
      for (const name of ["Fern", "Anvil", ...(others.length > 0 ? [] : ["Willow"])])
        expect(await artist(name)).toMatchObject({ genre: { name: "Heavy" }, genres: ["Heavy"] });
    };
    await expectOneGenre(["Folk"]);
    await edit(server, "entityMerge", { id: await idOf("genre", "Folk"), into: metal });
    await expectOneGenre([]);
    await build();
    await expectOneGenre([]);
  });

  it("of a duplicate does not rename its survivor", async () => {
    const [duplicate, piston] = await idsOf("artist", "Pistons Live", "Piston");
    await edit(server, "entityRename", { id: duplicate, name: "Piston (duplicate)" });
    await edit(server, "entityMerge", { id: duplicate, into: piston });
    expect(await artist("Pistons Live")).toMatchObject({ id: piston, name: "Piston" });
    await build();
    expect(await artist("Pistons Live")).toMatchObject({ id: piston, name: "Piston" });
  });
});

describe("a merge", () => {
  it("of a track holds, and can be undone, in a build from before the track's key changed", async () => {
    const [duplicate, survivor] = await idsOf("track", "Rivet Song 1", "Willow Song 1");
    await edit(server, "entityMerge", { id: await idOf("artist", "Rivet"), into: anvil });
    await build();
    const { id } = await byId(duplicate);
    const { rule } = await edit(server, "entityMerge", { id, into: survivor });
    await build();
    await rollBack(firstBuild);
    expect((await byId(duplicate)).id).toBe(survivor);
    await edit(server, "ruleUndo", { id: rule.id });
    expect((await byId(id)).id).toBe(duplicate);
  });

  it("is reversed by a split, which gives the duplicate its id and name back, for imports too", async () => {
    const [duplicate, piston] = [await artist("Pistons Live"), await artist("Piston")];
    await edit(server, "entityMerge", { id: duplicate.id, into: piston.id });
    await build();
    await edit(server, "entitySplit", { id: piston.id, alias: "Pistons Live" });
    await build();
    expect([await artist("Pistons Live"), await artist("Piston")]).toEqual([duplicate, piston]);
    const csv = "type,kind,name,reason\nblock,Artist,Pistons Live,test";
    await server.query(
      "mutation ($csv: String!) { rulesImport(csv: $csv) { ruleCount } }",
      { csv },
      await server.token(),
    );
    expect([await byId(duplicate.id), await byId(piston.id)]).toMatchObject([
      { id: duplicate.id, blocked: true },
      { blocked: false },
    ]);
  });

  it("leaves one version of a shared song in a list, as does an added live version", async () => {
    await build({ rewrite: (row) => row.replace(/,(Piston|Pistons Live) Song 1,/, ",Hello,") });
    const [duplicate, piston] = await idsOf("artist", "Pistons Live", "Piston");
    const versions = async () => (await listFor(anvil)).filter(({ name }) => name.startsWith("Hello")).length;
    expect(await versions()).toBe(2);
    await edit(server, "entityMerge", { id: duplicate, into: piston });
    expect(await versions()).toBe(1);
    await edit(server, "trackAdd", { input: { name: "Hello (Live)", artists: [piston] } });
    expect(await versions()).toBe(1);
  });

  it.each([
    ["parent", "station", "soft0", "loud0", "children"],
    ["child", "track", "Fern Song 1", "Anvil Song 2", "parents"],
  ])(
    "gives a %s's inherited links the evidence that explains them",
    async (_, field, duplicate, survivor, side) => {
      const [id, into] = await idsOf(field, duplicate, survivor);
      const edgesOf = async (of: string): Promise<Json[]> =>
        (
          await server.query(
            `{ entity(id: "${of}") { links: ${side}(first: 100) { edges { kind score node { id } evidence { score threshold } } } } }`,
          )
        ).entity.links.edges.filter(({ kind }: Json) => kind.startsWith("SPINS"));
      const inherited = await edgesOf(id);
      expect(inherited).not.toEqual([]);
      await edit(server, "entityMerge", { id, into });
      expect(await edgesOf(into)).toEqual(expect.arrayContaining(inherited));
      for (const { node, evidence } of inherited) {
        const [parent, child] = side === "children" ? [into, node.id] : [node.id, into];
        const { explainLink } = await server.query(
          `{ explainLink(parent: "${parent}", child: "${child}") { evidence { score threshold } } }`,
        );
        expect(explainLink.evidence).toEqual(evidence);
      }
    },
  );
});

it("keeps an added survivor through a build that has her, and a rollback", async () => {
  const piston = await artist("Piston");
  const { entity } = await edit(server, "artistAdd", { input: { name: "Zed", similarArtists: [anvil] } });
  await edit(server, "trackAdd", { input: { name: "Meadow Song 1", artists: [entity.id] } });
  await edit(server, "entityMerge", { id: piston.id, into: entity.id });
  await build({ rewrite: (row) => row.replace(",Meadow,", ",Zed,") });
  expect(await artist("Piston")).toMatchObject({ id: entity.id, name: "Zed" });
  await rollBack(firstBuild);
  expect(await artist("Piston")).toMatchObject({ id: entity.id, name: "Zed" });
});

it("refuses to undo an added artist until her single is undone", async () => {
  const added = await edit(server, "artistAdd", { input: { name: "Newcomer", similarArtists: [anvil] } });
  const single = await edit(server, "trackAdd", { input: { name: "Debut", artists: [added.entity.id] } });
  const { userErrors } = await attempt(server, "ruleUndo", { id: added.rule.id });
  expect(userErrors).toMatchObject([{ code: "CONFLICT", message: expect.stringContaining("“Debut”") }]);
  for (const { rule } of [single, added]) await edit(server, "ruleUndo", { id: rule.id });
  expect([await byId(added.entity.id), await byId(single.entity.id)]).toEqual([null, null]);
});

it("links an artist from the genre that she was moved out of", async () => {
  const metal = await idOf("genre", "Metal");
  await edit(server, "artistGenreSet", { id: anvil, genre: "Folk" });
  expect((await edit(server, "linkAdd", { parent: metal, child: anvil })).effect.changesNothing).toBe(false);
  const { artist: found } = await server.query(
    `{ artist(name: "Anvil") { genre { name } parents(kind: GENRE) { edges { node { name } } } } }`,
  );
  expect([found.genre, nodesOf(found.parents)]).toEqual([
    { name: "Folk" },
    [{ name: "Folk" }, { name: "Metal" }],
  ]);
});
