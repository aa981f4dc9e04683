import { afterAll, beforeAll, expect, it } from "vitest";
import { blockedOnlyIn } from "../../../src/graph/blocks.js";
import { startTestServer, type TestServer } from "../../support/server.js";
import { edit, nodesOf } from "./editor.js";
import { artist, build, byId, HELD_OUT, rollBack, server, startOnScenes } from "./scenes.js";

beforeAll(startOnScenes);
afterAll(() => server.close());

it("recommends a new single at once, near its artist, until the logs take it over", async () => {
  const { station } = await server.query(`{ station(name: "loud0") { id } }`);
  const input = {
    name: HELD_OUT,
    artists: [(await artist("Anvil")).id],
    firstPlays: [{ station: station.id, plays: 6 }],
  };
  const { entity } = await edit(server, "trackAdd", { input });
  const expectAmongNeighbours = async (on: TestServer): Promise<number[]> => {
    const { artist: anvil, entity: single } = await on.query(`{
      artist(name: "Anvil") { nearest(kind: TRACK, first: 5) { edges { node { id } } } recommendedTracks(first: 10) { edges { node { id } } } }
      entity(id: "${entity.id}") { provisional embedding } }`);
    for (const list of [anvil.nearest, anvil.recommendedTracks])
      expect(nodesOf(list)).toContainEqual({ id: entity.id });
    expect(single.provisional).toBe(true);
    return single.embedding;
  };
  const restarted = await startTestServer();
  expect(await expectAmongNeighbours(restarted).finally(restarted.close)).toEqual(
    await expectAmongNeighbours(server),
  );

  const without = await build();
  await expectAmongNeighbours(server);
  await build({ withHeldOut: true });
  expect(await byId(entity.id)).toMatchObject({ id: entity.id, provisional: false });
  await rollBack(without);
  await expectAmongNeighbours(server);
});

it("carries merges, splits, genres and performers into the next build, and out again when they are undone", async () => {
  const [piston, duplicate, moth, rivet, willow] = await Promise.all(
    ["Piston", "Pistons Live", "Moth", "Rivet", "Willow"].map(artist),
  );
  const { track } = await server.query(`{ track(name: "Fern Song 1") { id } }`);
  const { activeBuildId: original } = await server.store.state();
  const changes = [
    await edit(server, "entityMerge", { id: duplicate.id, into: piston.id }),
    await edit(server, "entitySplit", { id: moth.id, alias: moth.aliases[0] }),
    await edit(server, "artistGenreSet", { id: rivet.id, genre: "Industrial" }),
    await edit(server, "trackPerformersSet", { id: track.id, artists: [willow.id] }),
  ];
  const facts = async (): Promise<unknown[]> => [
    (await byId(duplicate.id)).id,
    (await artist("Rivet")).genre.name,
    (await byId(track.id)).artists,
  ];
  const corrected = [piston.id, "Industrial", [{ name: "Willow" }]];
  expect(await facts()).toEqual(corrected);

  const withChanges = await build();
  expect(await facts()).toEqual(corrected);
  expect(server.serving.current().snapshot.entities.names).toContain("Industrial");
  expect((await byId(piston.id)).plays).toBe(piston.plays + duplicate.plays);
  expect((await byId(moth.id)).plays).toBeLessThan(moth.plays);

  const block = await edit(server, "entityBlock", { id: piston.id });
  await edit(server, "ruleUndo", { id: changes[0].rule.id });
  await rollBack(original!);
  expect(await byId(duplicate.id)).toMatchObject({ id: duplicate.id, blocked: true });
  await rollBack(withChanges);

  for (const { rule } of [block, ...changes.slice(1)]) await edit(server, "ruleUndo", { id: rule.id });
  expect(await facts()).toEqual([piston.id, "Metal", [{ name: "Fern" }]]);
  await build();
  expect(await facts()).toEqual([duplicate.id, "Metal", [{ name: "Fern" }]]);
  expect([(await byId(piston.id)).plays, (await byId(moth.id)).plays]).toEqual([piston.plays, moth.plays]);
});

it("keeps blocks on tracks whose keys a merge changes, and on a spelling that is split off", async () => {
  const [rivet, anvil, moth] = await Promise.all(["Rivet", "Anvil", "Moth"].map(artist));
  const blockTrack = async (name: string): Promise<unknown> =>
    edit(server, "entityBlock", { id: (await server.query(`{ track(name: "${name}") { id } }`)).track.id });
  const expectBlocks = (): void => {
    const { graph, snapshot } = server.serving.current();
    const songs = (pattern: RegExp, names: string[]): string[] =>
      names.filter((name) => pattern.test(name)).sort();
    const blocked = blockedOnlyIn(graph, graph.asBuilt).map((entity) => graph.name(entity));
    expect(songs(/Song/, blocked)).toEqual(songs(/^(M.th Song|Rivet Song [12])/, snapshot.entities.names));
  };
  const { activeBuildId: original } = await server.store.state();
  await blockTrack("Rivet Song 1");
  await edit(server, "entityBlock", { id: moth.id });
  const merge = await edit(server, "entityMerge", { id: rivet.id, into: anvil.id });
  const split = await edit(server, "entitySplit", { id: moth.id, alias: moth.aliases[0] });
  await build();
  await blockTrack("Rivet Song 2");
  expectBlocks();
  await rollBack(original!);
  expectBlocks();
  for (const { rule } of [merge, split]) await edit(server, "ruleUndo", { id: rule.id });
  await build();
  expectBlocks();
});
