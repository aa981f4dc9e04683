import { deepStrictEqual } from "node:assert";
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { packagePath } from "../../src/core/package-path.js";
import { seededRandom, shuffle } from "../../src/math/random.js";
import type { BenchRow } from "../suite.js";
import { load, sampler, SECONDS } from "./load.js";
import { ServerProcess, withServer, type GraphQLRequest, type Json } from "./server-process.js";

const PEER_PACKAGES = [
  "@neo4j/graphql@7.6.8",
  "@apollo/server@5.5.4",
  "@as-integrations/fastify@3.1.0",
  "fastify@5.12.10",
  "graphql@16.16.0",
  "neo4j-driver@6.3.2",
];
const TARGET_RATIO = 5;
/** Cold means that no request repeats an earlier one's parent, and this many are made at most. */
const COLD_REQUESTS = 1000;

function installPeer(cache: string): string {
  const folder = join(cache, "neo4j-graphql");
  if (!existsSync(join(folder, "node_modules/@neo4j/graphql"))) {
    mkdirSync(folder, { recursive: true });
    execFileSync("npm", ["install", "--prefix", folder, "--ignore-scripts", "--silent", ...PEER_PACKAGES], {
      stdio: ["ignore", 2, 2],
    });
  }
  return folder;
}

/** The best ten tracks of a parent, and the best ten parents of each, as each API asks for them. */
function queries(kind: string): Record<"ours" | "peer", (key: string) => GraphQLRequest> {
  const field = kind.toLowerCase();
  const page = "(first: 10, sort: [{ edge: { score: DESC } }, { node: { key: ASC } }])";
  const ours = `query ($key: String!) { parent: ${field}(key: $key) { down: children(kind: TRACK, first: 10) { edges { score node { name
    up: parents(kind: ${kind}, first: 10) { edges { score node { name } } } } } } } }`;
  const peer = `query ($key: String!) { parent: ${field}s(where: { key: { eq: $key } }) { down: tracksConnection${page} { edges { properties { score } node { name
    up: ${field}sConnection${page} { edges { properties { score } node { name } } } } } } } }`;
  return {
    ours: (key) => ({ query: ours, variables: { key } }),
    peer: (key) => ({ query: peer, variables: { key } }),
  };
}

function scoresIn({ parent }: Json): number[][] {
  const score = (edge: Json): number => (edge.properties ?? edge).score;
  return [parent].flat()[0].down.edges.map((edge: Json) => [score(edge), ...edge.node.up.edges.map(score)]);
}

/** The parents that have tracks. Radio logs alone link no artist to a track, so stations stand in there. */
async function linkedParents(server: ServerProcess): Promise<{ kind: string; keys: string[] }> {
  const { linkCounts } = (await server.data({ query: "{ activeBuild { linkCounts { kind count } } }" }))
    .activeBuild;
  const kind = linkCounts.some(({ kind, count }: Json) => kind === "FEATURES_TRACK" && count > 0)
    ? "ARTIST"
    : "STATION";
  return { kind, keys: (await server.list(kind, Infinity)).map(({ key }) => key) };
}

/** Run on a server that has not read any links yet. */
export async function traversalRows(
  ours: ServerProcess,
  cache: string,
  credentials: object,
): Promise<BenchRow[]> {
  const { kind, keys } = await linkedParents(ours);
  const ask = queries(kind);
  const shuffled = shuffle([...keys], seededRandom(1));
  const measure = async (
    server: ServerProcess,
    request: (key: string) => GraphQLRequest,
  ): Promise<number[]> => {
    let at = 0;
    const cold = await load(server, () => request(shuffled[at++ % keys.length]), {
      amount: Math.max(8, Math.min(keys.length, COLD_REQUESTS)),
    });
    const draw = sampler(keys, "uniform");
    await load(server, () => request(draw()), { duration: SECONDS });
    const warm = await load(server, () => request(draw()), { duration: SECONDS });
    return [cold.perSecond, warm.perSecond];
  };

  const env = { ...process.env, NODE_ENV: "production", PEER_CREDENTIALS: JSON.stringify(credentials) };
  return withServer(
    ServerProcess.start([packagePath("bench/peers/neo4j-graphql.mjs"), installPeer(cache)], env),
    async (peer) => {
      const [own, theirs] = [await measure(ours, ask.ours), await measure(peer, ask.peer)];
      for (const key of shuffled.slice(0, 20)) {
        deepStrictEqual(scoresIn(await ours.data(ask.ours(key))), scoresIn(await peer.data(ask.peer(key))));
      }
      return ["cold", "warm"].map((state, at) => ({
        work: `${kind.toLowerCase()} → 10 tracks → 10 ${kind.toLowerCase()}s each, uniform, ${state}`,
        ours: own[at],
        unit: "requests/s",
        peer: { name: "@neo4j/graphql", value: theirs[at] },
        ratio: own[at] / theirs[at],
        target: { text: `${TARGET_RATIO} times`, met: own[at] >= TARGET_RATIO * theirs[at] },
      }));
    },
  );
}
