import { mkdtempSync, rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { sampler } from "../api/load.js";
import { ServerProcess, withServer, type Json } from "../api/server-process.js";
import { SoakClients } from "../api/soak-clients.js";
import { homeOf, inputFlags, runCommand, type Home } from "../built-home.js";
import type { BenchRow, Suite } from "../suite.js";

const SECONDS = Number(process.env.HOROTONE_SOAK_SECONDS ?? 600);
const READERS_PER_SERVER = 2;
const MAX_MEMORY_GROWTH = 1.2;
const RECOVERY_LIMIT_MS = 60_000;

type Memory = Record<"resident" | "live", number>;

async function untilServing(servers: ServerProcess[], buildId: string): Promise<void> {
  const deadline = performance.now() + RECOVERY_LIMIT_MS;
  for (const { url } of servers) {
    for (;;) {
      const state = (await (await fetch(`${url}/readyz`)).json()) as Json;
      if (state.ready && state.buildId === buildId) break;
      if (performance.now() > deadline)
        throw new Error(`A server is not serving ${buildId}: ${JSON.stringify(state)}`);
      await sleep(100);
    }
  }
}

/** The acknowledged rules that the database has lost, or holds in another state. */
async function lostEdits(server: ServerProcess, { rules }: SoakClients, token: string): Promise<string[]> {
  const query = `query ($after: String) { rules(statuses: [ACTIVE, UNDONE], first: 100, after: $after) {
    edges { node { id status } } pageInfo { hasNextPage endCursor } } }`;
  const stored = new Map((await server.nodes(query, Infinity, token)).map(({ id, status }) => [id, status]));
  return [...rules]
    .filter(([id, status]) => !stored.has(id) || (status && stored.get(id) !== status))
    .map(([id]) => id);
}

function mustBeNone(work: string, faults: string[]): BenchRow {
  for (const fault of [...new Set(faults)].slice(0, 5)) console.error(`${work}: ${fault}`);
  return { work, ours: faults.length, unit: "", target: { text: "none", met: faults.length === 0 } };
}

async function soak(
  home: Home,
  servers: ServerProcess[],
  firstBuild: string,
  build: (seed: number) => Promise<string>,
): Promise<BenchRow[]> {
  const token = (await runCommand(home, ["token", "--role", "editor", "--subject", "soak"])).stdout.trim();
  const artists = (await servers[0].list("ARTIST", Infinity)).map(({ key }) => key);
  const clients = new SoakClients(servers, sampler(artists, "zipf"), token);
  const began = performance.now();
  const until = (share: number): Promise<void> =>
    sleep(Math.max(0, began + share * SECONDS * 1000 - performance.now()));
  const memory = async (): Promise<Memory> => ({
    resident: await servers[0].megabytes("process_resident_memory_bytes"),
    live: await servers[0].liveMegabytes(),
  });

  const events = async (): Promise<Memory[]> => {
    await until(0.2);
    const early = await memory();
    await untilServing(servers, await build(2));
    await until(0.4);
    await runCommand(home, ["builds", "activate", firstBuild]);
    await untilServing(servers, firstBuild);
    await until(0.55);
    clients.outageSince = performance.now();
    await runCommand(home, ["db", "stop"]);
    await runCommand(home, ["db", "start"]);
    await untilServing(servers, firstBuild);
    clients.outageSince = undefined;
    await until(1);
    return [early, await memory()];
  };
  const readers = servers.flatMap((server) =>
    Array.from({ length: READERS_PER_SERVER }, () => clients.read(server)),
  );
  const [[early, late]] = await Promise.all([
    events().finally(() => (clients.running = false)),
    clients.edit(),
    ...readers,
  ]);

  const seconds = Math.round((performance.now() - began) / 1000);
  return [
    {
      work: `Requests in ${seconds} s, through a rebuild, a rollback and a Neo4j restart`,
      ours: clients.requests,
      unit: "",
    },
    { work: "Blocks acknowledged", ours: clients.rules.size, unit: "" },
    mustBeNone("Wrong answers", clients.wrongAnswers),
    mustBeNone("Errors, but for STORE_UNAVAILABLE while Neo4j was down", clients.unexpectedErrors),
    mustBeNone("Lost edits", await lostEdits(servers[1], clients, token)),
    {
      work: `A server's live memory at the end (${Math.round(early.live)} MB before the rebuild)`,
      ours: late.live,
      unit: "MB",
      target: {
        text: `at most ${MAX_MEMORY_GROWTH} times as much`,
        met: late.live <= MAX_MEMORY_GROWTH * early.live,
      },
    },
    {
      work: `Its resident memory at the end (${Math.round(early.resident)} MB before the rebuild)`,
      ours: late.resident,
      unit: "MB",
      peakMemoryMb: await servers[0].megabytes("horotone_peak_memory_bytes"),
    },
  ];
}

/** It edits and rebuilds, so it works in a home of its own. */
export const run: Suite = async (context) => {
  const folder = mkdtempSync(join(context.cache, "soak-"));
  const home = homeOf({ ...context, cache: folder });
  const inputs = context.scale === "small" ? ["--sample"] : await inputFlags(context);
  const build = async (seed: number): Promise<string> =>
    JSON.parse((await runCommand(home, ["build", ...inputs, "--seed", String(seed), "--json"])).stdout).id;
  try {
    const firstBuild = await build(1);
    return await withServer(ServerProcess.horotone(home.env), (one) =>
      withServer(ServerProcess.horotone(home.env), (other) => soak(home, [one, other], firstBuild, build)),
    );
  } finally {
    await runCommand(home, ["db", "stop"]);
    rmSync(folder, { recursive: true });
  }
};
