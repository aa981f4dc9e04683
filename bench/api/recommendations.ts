import { packagePath } from "../../src/core/package-path.js";
import type { BenchRow } from "../suite.js";
import { load, sampler, SECONDS, type Measured } from "./load.js";
import { ServerProcess, withServer, type GraphQLRequest, type Json } from "./server-process.js";

const RECOMMENDED = `query ($key: String!) { artist(key: $key) {
  recommendedTracks(first: 20) { edges { score node { key name artists { name } } } } } }`;
const PLAYLIST = `query ($tracks: [String!]!) { playlist(input: { historyTrackKeys: $tracks, size: 30 }) {
  items { score reason track { key name artists { name } } } } }`;
const HISTORY_PLAYS = 100;
const HISTORY_ARTISTS = 20;
const HISTORIES = 200;

function p99Row(work: string, { p99Ms }: Measured, limitMs: number): BenchRow {
  return {
    work: `${work}, p99`,
    ours: p99Ms,
    unit: "ms",
    target: { text: `under ${limitMs} ms`, met: p99Ms < limitMs },
  };
}

/** Each listener played tracks near each of twenty artists, the popular artists more often. */
async function histories(server: ServerProcess, artist: () => string): Promise<string[][]> {
  const query = `query ($keys: [String!]) { artists(keys: $keys) {
    nearest(kind: TRACK, first: ${HISTORY_PLAYS / HISTORY_ARTISTS}) { edges { node { key } } } } }`;
  const made = [];
  for (let listener = 0; listener < HISTORIES; listener++) {
    const keys = new Set<string>();
    while (keys.size < HISTORY_ARTISTS) keys.add(artist());
    const { artists } = await server.data({ query, variables: { keys: [...keys] } });
    made.push(artists.flatMap(({ nearest }: Json) => nearest.edges.map(({ node }: Json) => node.key)));
  }
  return made;
}

export async function recommendationRows(server: ServerProcess): Promise<BenchRow[]> {
  const artist = sampler(
    (await server.list("ARTIST", Infinity)).map(({ key }) => key),
    "zipf",
  );
  const recommended = (): GraphQLRequest => ({ query: RECOMMENDED, variables: { key: artist() } });
  const time = { duration: SECONDS };

  const cold = await load(server, recommended, time);
  await load(server, recommended, time);
  const warm = await load(server, recommended, time);
  await load(server, recommended, { duration: 5 * SECONDS });
  const steady = await load(server, recommended, time);
  const answer = JSON.stringify(await server.data(recommended()));
  const starting = ServerProcess.start(
    ["--import", import.meta.resolve("tsx"), packagePath("bench/api/constant-server.ts"), answer],
    process.env,
  );
  const constant = await withServer(starting, async (peer) => {
    await load(peer, recommended, time);
    return load(peer, recommended, time);
  });
  const beside = (state: string, { perSecond }: Measured): BenchRow => ({
    work: `recommendedTracks(first: 20), Zipf seeds, ${state}`,
    ours: perSecond,
    unit: "requests/s",
    peer: { name: "the same stack, constant answer", value: constant.perSecond },
    ratio: perSecond / constant.perSecond,
  });

  const history = sampler(await histories(server, artist), "uniform");
  const playlist = (): GraphQLRequest => ({ query: PLAYLIST, variables: { tracks: history() } });
  const one = { ...time, connections: 1 };
  await load(server, playlist, { amount: 50, connections: 1 });
  const [playlists, meanwhile] = await Promise.all([
    load(server, playlist, one),
    load(server, recommended, one),
  ]);
  return [
    beside(`first ${SECONDS} s`, cold),
    beside(`after ${2 * SECONDS} s`, warm),
    {
      ...beside(`after ${8 * SECONDS} s`, steady),
      target: { text: "half", met: steady.perSecond >= constant.perSecond / 2 },
    },
    p99Row(`recommendedTracks(first: 20), first ${SECONDS} s`, cold, 25),
    p99Row(`recommendedTracks(first: 20), after ${8 * SECONDS} s`, steady, 25),
    p99Row(`Playlist of 30 from ${HISTORY_PLAYS} plays`, playlists, 50),
    p99Row("recommendedTracks while playlists run without pause", meanwhile, 50),
  ];
}
