import { readFileSync } from "node:fs";
import { buildSchema } from "graphql";
import { packagePath } from "../../src/core/package-path.js";
import { percentile } from "../../src/math/distributions.js";
import type { BenchRow } from "../suite.js";
import { sampler } from "./load.js";
import type { Json, ServerProcess } from "./server-process.js";

const RUNS = 30;
/** A slow field is run fewer times. */
const FIELD_BUDGET_MS = 2000;

/** The type and a source of values for each variable that the selections below may use. */
type Variables = Record<string, [type: string, draw: () => unknown]>;

const EDGES = "{ edges { node { name } } }";
const EDIT = `reason: "benchmark", preview: true) { effect { summary } userErrors { code } }`;

const QUERIES: Record<string, string> = {
  activeBuild: "activeBuild { id }",
  artist: "artist(name: $artistName) { name }",
  artists: "artists(names: $artistNames) { name }",
  auditTrail: "auditTrail { edges { node { reason } } }",
  build: "build(id: $build) { id }",
  buildDiff: "buildDiff(from: $build, to: $build) { __typename }",
  builds: "builds { __typename }",
  distance: "distance(from: $artist, to: $track)",
  entities: `entities(kind: TRACK) ${EDGES}`,
  entity: "entity(id: $track) { name }",
  explainLink: "explainLink(parent: $station, child: $track) { summary }",
  explainRecommendation: "explainRecommendation(seeds: [{ id: $artist }], item: $track) { summary }",
  format: "format(name: $artistName) { name }",
  genre: "genre(name: $artistName) { name }",
  listenerHistory: `listenerHistory(key: "listener-1") { plays }`,
  neighbourhood: "neighbourhood(around: $artist) { entities { id name embedding } links { score } }",
  node: "node(id: $track) { id }",
  nodes: "nodes(ids: [$artist, $track, $station]) { id }",
  paths: "paths(from: $station, to: $track) { links { score } }",
  playlist: "playlist(input: { seeds: [{ id: $artist }, { id: $track }] }) { items { reason } }",
  recommendedTracks: `recommendedTracks(seeds: [{ id: $artist }, { id: $track }]) ${EDGES}`,
  relatedArtists: `relatedArtists(seeds: [{ id: $artist }, { id: $track }]) ${EDGES}`,
  rules: "rules { edges { node { summary } } }",
  rulesCsv: "rulesCsv",
  search: "search(text: $typed) { name }",
  "search, one letter": "search(text: $letter) { name }",
  "search, with a typo": "search(text: $mistyped) { name }",
  station: "station(name: $stationName) { name }",
  track: "track(name: $trackName) { name }",
  tracks: "tracks(keys: $trackKeys) { name }",
  viewer: "viewer { subject }",
  "Entity.children with evidence": "entity(id: $station) { children { edges { evidence { score } } } }",
  "Entity.parents": `entity(id: $track) { parents ${EDGES} }`,
  "Entity.ancestors": `entity(id: $track) { ancestors(kind: FORMAT) ${EDGES} }`,
  "Entity.descendants": `entity(id: $artist) { descendants ${EDGES} }`,
  "Entity.nearest": `entity(id: $artist) { nearest(kind: TRACK) ${EDGES} }`,
  "Entity.closestParent": "entity(id: $artist) { closestParent { distance } }",
  "Entity.closestChild": "entity(id: $track) { closestChild { distance } }",
};

/** Previews do all of a rule's work but the write, and leave the build as they found it. */
const MUTATIONS: Record<string, string> = {
  artistAdd: `artistAdd(input: { name: "New Artist", firstPlays: [{ station: $station, plays: 5 }] }, ${EDIT}`,
  artistGenreSet: `artistGenreSet(id: $artist, genre: "New Genre", ${EDIT}`,
  buildActivate: "buildActivate(id: $build) { userErrors { code } }",
  buildsPrune: "buildsPrune(keep: 100) { userErrors { code } }",
  entityBlock: `entityBlock(id: $artist, ${EDIT}`,
  entityMerge: `entityMerge(id: $artist, into: $otherArtist, ${EDIT}`,
  entityPin: `entityPin(id: $track, position: 1, ${EDIT}`,
  entityPromote: `entityPromote(id: $track, boost: 2, ${EDIT}`,
  entityRename: `entityRename(id: $track, name: "New Name", ${EDIT}`,
  entitySplit: `entitySplit(id: $artist, alias: $artistName, ${EDIT}`,
  linkAdd: `linkAdd(parent: $station, child: $track, ${EDIT}`,
  pairBlock: `pairBlock(parent: $artist, child: $track, ${EDIT}`,
  ruleUndo: `ruleUndo(id: $rule, ${EDIT}`,
  rulesImport: "rulesImport(csv: $rulesCsv, preview: true) { userErrors { code } }",
  trackAdd: `trackAdd(input: { name: "New Single", artists: [$artist], firstPlays: [{ station: $station, plays: 5 }] }, ${EDIT}`,
  trackPerformersSet: `trackPerformersSet(id: $track, artists: [$artist], ${EDIT}`,
};

async function variablesFor(server: ServerProcess, token: string): Promise<Variables> {
  const drawFrom = async (kind: string): Promise<() => Json> =>
    sampler(await server.list(kind, 2000), "uniform");
  const [artist, track, station] = [
    await drawFrom("ARTIST"),
    await drawFrom("TRACK"),
    await drawFrom("STATION"),
  ];
  // A rule that starts in a century changes no answer.
  const block = `mutation ($id: ID!) { entityBlock(id: $id, reason: "benchmark", startsAt: "2127-01-01") { userErrors { code } } }`;
  await server.data({ query: block, variables: { id: track().id } }, token);
  const { activeBuild, rules, rulesCsv } = await server.data(
    { query: "{ activeBuild { id } rules { edges { node { id } } } rulesCsv }" },
    token,
  );
  return {
    artist: ["ID!", () => artist().id],
    otherArtist: ["ID!", () => artist().id],
    track: ["ID!", () => track().id],
    station: ["ID!", () => station().id],
    build: ["ID!", () => activeBuild.id],
    rule: ["ID!", () => rules.edges[0].node.id],
    rulesCsv: ["String!", () => rulesCsv],
    artistName: ["String!", () => artist().name],
    trackName: ["String!", () => track().name],
    stationName: ["String!", () => station().name],
    artistNames: ["[String!]", () => Array.from({ length: 100 }, () => artist().name)],
    trackKeys: ["[String!]", () => Array.from({ length: 100 }, () => track().key)],
    typed: ["String!", () => track().name.slice(0, 8)],
    letter: ["String!", () => track().name.slice(0, 1)],
    mistyped: ["String!", () => track().name.replace(/^(..)./, "$1q")],
  };
}

/** The median time of every root field, and of the dearer fields of an entity, over HTTP, one request at a time. */
export async function fieldRows(server: ServerProcess, token: string): Promise<BenchRow[]> {
  const schema = buildSchema(readFileSync(packagePath("schema.graphql"), "utf8"));
  const roots = Object.keys({
    ...schema.getQueryType()!.getFields(),
    ...schema.getMutationType()!.getFields(),
  });
  const untimed = roots.filter((field) => !(field in QUERIES || field in MUTATIONS));
  if (untimed.length > 0) throw new Error(`Add ${untimed.join(", ")} to bench/api/fields.ts`);

  const variables = await variablesFor(server, token);
  const rows: BenchRow[] = [];
  for (const [operation, selections] of Object.entries({ query: QUERIES, mutation: MUTATIONS })) {
    for (const [field, selection] of Object.entries(selections)) {
      const used = [...new Set(selection.match(/(?<=\$)\w+/g))];
      const declared = used.map((name) => `$${name}: ${variables[name][0]}`).join(", ");
      const query = `${operation} ${declared && `(${declared})`} { ${selection} }`;
      const times: number[] = [];
      let refused = 0;
      for (
        const deadline = performance.now() + FIELD_BUDGET_MS;
        times.length < RUNS && performance.now() < deadline;
      ) {
        const values = Object.fromEntries(used.map((name) => [name, variables[name][1]()]));
        const began = performance.now();
        const { errors } = await server.request({ query, variables: values }, token);
        times.push(performance.now() - began);
        if (errors?.[0].extensions.code === "QUERY_TOO_COSTLY") refused++;
        else if (errors) throw new Error(`${field}: ${errors[0].message}`);
      }
      const slowest = Math.max(...times).toFixed(1);
      rows.push({
        work: `${operation} ${field}, median (slowest ${slowest} ms${refused ? `, ${refused} refused` : ""})`,
        ours: percentile(times, 50),
        unit: "ms",
      });
    }
  }
  return rows.sort((a, b) => b.ours - a.ours);
}
