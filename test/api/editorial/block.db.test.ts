import { expect, it, onTestFinished } from "vitest";
import { buildSample, startSampleServer, startTestServer, type TestServer } from "../../support/server.js";
import { edit, nodesOf } from "./editor.js";

const PAGE = "edges { node { id } }";
const ITEMS = "items { track { id } }";
const OTHER_SERVERS_MS = 2000;

type Paths = Record<string, string>;

const onArtist = (field: string): string => `{ artist(name: "Modest Mouse") { ${field} } }`;

/** A track, and for every path that recommends a query that shows it. */
async function pathsToTrack(server: TestServer): Promise<{ id: string; paths: Paths }> {
  const { artist } = await server.query(
    onArtist(
      "id closestChild(kind: TRACK) { node { id nearest(kind: TRACK, first: 1) { edges { node { key } } } } }",
    ),
  );
  const { id, nearest } = artist.closestChild.node;
  const [{ key: neighbour }] = nodesOf(nearest);
  const seeds = `seeds: [{ id: "${artist.id}" }]`;
  const models = ["DEFAULT", "VECTORS", "EVIDENCE", "CMF"].map((model) => [
    `recommendedTracks by ${model}`,
    onArtist(`recommendedTracks(first: 100, model: ${model}) { ${PAGE} }`),
  ]);
  const paths = {
    ...Object.fromEntries(models),
    nearest: onArtist(`nearest(kind: TRACK, first: 100) { ${PAGE} }`),
    "closest child": onArtist("closestChild(kind: TRACK) { node { id } }"),
    children: onArtist(`children(kind: TRACK, first: 100) { ${PAGE} }`),
    descendants: onArtist(`descendants(kind: TRACK, first: 100, maxHops: 1) { ${PAGE} }`),
    "similar tracks": `{ track(key: "${neighbour}") { similarTracks(first: 100) { ${PAGE} } } }`,
    "mixed seeds": `{ recommendedTracks(first: 100, ${seeds}) { ${PAGE} } }`,
    playlist: `{ playlist(input: { historyTrackKeys: ["${neighbour}"], size: 100, maxPerArtist: 100 }) { ${ITEMS} } }`,
    "CMF playlist": `{ playlist(input: { ${seeds}, model: CMF, size: 100, maxPerArtist: 100 }) { ${ITEMS} } }`,
    "fallback on an allow list": `{ playlist(input: { historyTrackKeys: ["unknown"], allow: ["${id}"] }) { ${ITEMS} } }`,
  };
  return { id, paths };
}

/** The second page of lists that have the track beyond their first item. */
async function openCursors(server: TestServer, id: string): Promise<Paths> {
  const lists = [
    "recommendedTracks(model: POPULARITY",
    "recommendedTracks(model: DEFAULT",
    "recommendedTracks(model: CMF",
    "nearest(kind: TRACK",
  ];
  const paths: Paths = {};
  for (const list of lists) {
    const { artist } = await server.query(
      onArtist(`list: ${list}, first: 100) { edges { cursor node { id } } }`),
    );
    const at = nodesOf(artist.list).findIndex((node) => node.id === id);
    if (at > 0)
      paths[`cursor in ${list})`] = onArtist(
        `${list}, after: "${artist.list.edges[at - 1].cursor}") { ${PAGE} }`,
      );
  }
  expect(Object.keys(paths)).not.toEqual([]);
  return paths;
}

async function pathsShowing(server: TestServer, paths: Paths, id: string): Promise<string[]> {
  const answers = await Promise.all(Object.values(paths).map((query) => server.query(query)));
  return Object.keys(paths).filter((_, at) => JSON.stringify(answers[at]).includes(`"${id}"`));
}

it("keeps a blocked track off every path and server, through a rebuild and a rollback, until it is undone", async () => {
  const first = await startSampleServer();
  const second = await startTestServer();
  for (const server of [first, second]) onTestFinished(server.close);
  const { id, paths } = await pathsToTrack(first);
  const list = (after = ""): string =>
    onArtist(`list: recommendedTracks(first: 100 ${after}) { edges { cursor node { id } } }`);
  const { edges } = (await first.query(list())).artist.list;
  const place = nodesOf({ edges }).findIndex((node) => node.id === id);
  const withCursors = { ...paths, ...(await openCursors(first, id)) };
  // This also fills every cache.
  for (const server of [first, second])
    expect(await pathsShowing(server, withCursors, id)).toEqual(Object.keys(withCursors));

  const { entityBlock } = await first.query(
    `mutation Block($id: ID!) { entityBlock(id: $id, reason: "rights expired") { rule { id } userErrors { code message } } }`,
    { id },
    await first.token(),
  );
  expect(entityBlock.userErrors).toEqual([]);
  expect(await pathsShowing(first, withCursors, id)).toEqual([]);
  await expect.poll(() => pathsShowing(second, withCursors, id), { timeout: OTHER_SERVERS_MS }).toEqual([]);

  // A reader whose page ended on the track goes on from where it stood.
  const resumed = await first.query(list(`after: "${edges[place].cursor}"`));
  expect(nodesOf(resumed.artist.list)).toContainEqual(edges[place + 1].node);

  const pin = await edit(first, "entityPin", { id });
  expect(await pathsShowing(first, paths, id)).toEqual([]);
  await edit(first, "ruleUndo", { id: pin.rule.id });

  const expectBlockedIn = async (buildId: string): Promise<void> => {
    for (const server of [first, second]) {
      await server.serving.settle();
      expect(server.serving.current().snapshot.build.id).toBe(buildId);
      expect(await pathsShowing(server, paths, id)).toEqual([]);
    }
  };
  const rebuilt = await buildSample(first.store);
  await expectBlockedIn(rebuilt.id);
  await first.store.activate(rebuilt.basedOn!);
  await expectBlockedIn(rebuilt.basedOn!);

  await edit(second, "ruleUndo", { id: entityBlock.rule.id });
  expect(await pathsShowing(second, paths, id)).toEqual(Object.keys(paths));
});
