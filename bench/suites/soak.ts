import { mkdtempSync, rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { readCatalogue } from "../api/heavy-queries.js";
import { sampler } from "../api/load.js";
import { Relay } from "../api/relay.js";
import { ServerProcess, type Json } from "../api/server-process.js";
import { SoakClients } from "../api/soak-clients.js";
import { homeOf, inputFlags, runCommand, type Home } from "../built-home.js";
import type { BenchRow, Suite } from "../suite.js";

const SECONDS = Number(process.env.HOROTONE_SOAK_SECONDS ?? 600);
const READERS_PER_SERVER = 2;
const MAX_MEMORY_GROWTH = 1.2;
const PATIENCE_MS = 60_000;
const PROMISED_SECONDS = { refusal: 5, recovery: 10 };
const SUSPENSION_MS = 12_000;

type Memory = Record<"resident" | "live", number>;

/** A home with one build, and a relay through which its servers reach Neo4j. */
interface Site {
  home: Home;
  relay: Relay;
  firstBuild: string;
  /** The inputs and settings of the build that is rolled back. */
  secondRequest: string[];
  startServer: (command?: string[]) => Promise<ServerProcess>;
}

async function resultOf(home: Home, ...args: string[]): Promise<Json> {
  return JSON.parse((await runCommand(home, [...args, "--json"])).stdout);
}

async function untilServing(servers: ServerProcess[], buildId: string): Promise<void> {
  const deadline = performance.now() + PATIENCE_MS;
  for (const { url } of servers) {
    for (;;) {
      const state = (await (await fetch(`${url}/readyz`)).json()) as Json;
      if (state.database.available && state.buildId === buildId) break;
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

function atMost(work: string, ms: number, seconds: number): BenchRow {
  return {
    work,
    ours: ms / 1000,
    unit: "s",
    target: { text: `at most ${seconds} s`, met: ms <= seconds * 1000 },
  };
}

/** Gives the time from Neo4j's return until every server reads it again. */
async function outage(
  clients: SoakClients,
  buildId: string,
  awayAndBack: () => Promise<unknown>,
): Promise<number> {
  clients.isOutage = true;
  clients.cutOffSince = performance.now();
  await awayAndBack();
  const back = performance.now();
  await untilServing(clients.servers, buildId);
  clients.isOutage = false;
  clients.cutOffSince = undefined;
  return performance.now() - back;
}

async function suspend(home: Home): Promise<void> {
  const { pid } = await resultOf(home, "db", "status");
  process.kill(pid, "SIGSTOP");
  await sleep(SUSPENSION_MS);
  process.kill(pid, "SIGCONT");
}

/** No request may fail, and edits must flow again in the promised time. */
async function spoilConnections(relay: Relay, clients: SoakClients): Promise<void> {
  relay.spoil("forgotten");
  await sleep(1000);
  clients.cutOffSince = performance.now();
  relay.spoil("dropped");
  await sleep(PROMISED_SECONDS.refusal * 1000);
  clients.cutOffSince = undefined;
}

/** Restarts the second server with the command that made the rejected build. Gives what is wrong afterwards. */
async function restartAfterRollback(site: Site, { servers }: SoakClients): Promise<string[]> {
  const before = JSON.stringify(await resultOf(site.home, "builds", "list"));
  const [first, second] = servers;
  servers[1] = first;
  await sleep(100);
  await second.stop();
  servers[1] = await site.startServer(["start", ...site.secondRequest]);
  const after = JSON.stringify(await resultOf(site.home, "builds", "list"));
  return after === before ? [] : ["The restart changed the builds, or which is active"];
}

async function soak(site: Site): Promise<BenchRow[]> {
  const { home, firstBuild } = site;
  const servers = [await site.startServer(), await site.startServer()];
  const token = (await runCommand(home, ["token", "--role", "editor", "--subject", "soak"])).stdout.trim();
  const artists = (await servers[0].list("ARTIST", Infinity)).map(({ key }) => key);
  const catalogue = await readCatalogue(servers[0]);
  const clients = new SoakClients(servers, sampler(artists, "zipf"), token);
  const began = performance.now();
  const until = (share: number): Promise<void> =>
    sleep(Math.max(0, began + share * SECONDS * 1000 - performance.now()));
  const memory = (): Promise<Memory> =>
    clients.heavyTurns.take(async () => ({
      resident: await servers[0].megabytes("process_resident_memory_bytes"),
      live: await servers[0].liveMegabytes(),
    }));

  const events = async (): Promise<{ early: Memory; late: Memory; recoveryMs: number }> => {
    await until(0.25);
    const early = await memory();
    await untilServing(servers, (await resultOf(home, "build", ...site.secondRequest)).id);
    await until(0.4);
    await runCommand(home, ["builds", "activate", firstBuild]);
    await untilServing(servers, firstBuild);
    clients.wrongAnswers.push(...(await restartAfterRollback(site, clients)));
    await untilServing(servers, firstBuild);
    await until(0.5);
    await spoilConnections(site.relay, clients);
    await until(0.6);
    const afterSuspension = await outage(clients, firstBuild, () => suspend(home));
    await until(0.7);
    const afterRestart = await outage(clients, firstBuild, async () => {
      for (const command of ["stop", "start"]) await runCommand(home, ["db", command]);
    });
    await until(1);
    return { early, late: await memory(), recoveryMs: Math.max(afterSuspension, afterRestart) };
  };
  const readers = servers.flatMap((_, place) => [
    clients.probe(place),
    ...Array.from({ length: READERS_PER_SERVER }, () => clients.read(place)),
  ]);
  const [{ early, late, recoveryMs }] = await Promise.all([
    events().finally(() => (clients.running = false)),
    clients.edit(),
    clients.strain(catalogue),
    ...readers,
  ]);

  const seconds = Math.round((performance.now() - began) / 1000);
  return [
    { work: `Requests in ${seconds} s, through every change and fault`, ours: clients.requests, unit: "" },
    { work: "Heavy queries answered", ours: clients.heavyRequests, unit: "" },
    { work: "Blocks acknowledged", ours: clients.rules.size, unit: "" },
    mustBeNone("Wrong answers", clients.wrongAnswers),
    mustBeNone("Errors, but for STORE_UNAVAILABLE while Neo4j was away", clients.unexpectedErrors),
    mustBeNone("Lost edits", await lostEdits(servers[1], clients, token)),
    atMost("Longest wait for STORE_UNAVAILABLE", clients.slowestRefusalMs, PROMISED_SECONDS.refusal),
    atMost("Longest recovery after Neo4j's return", recoveryMs, PROMISED_SECONDS.recovery),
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
  const inputs = await inputFlags(context);
  const started: ServerProcess[] = [];
  let relay: Relay | undefined;
  try {
    const firstBuild = (await resultOf(home, "build", ...inputs, "--seed", "1")).id;
    const { uri, password } = await resultOf(home, "db", "credentials");
    relay = await Relay.to(uri);
    const env = { ...home.env, NEO4J_URI: relay.uri, NEO4J_PASSWORD: password };
    const startServer = async (command?: string[]): Promise<ServerProcess> => {
      started.push(await ServerProcess.horotone(env, command));
      return started.at(-1)!;
    };
    return await soak({ home, relay, firstBuild, secondRequest: [...inputs, "--seed", "2"], startServer });
  } finally {
    await Promise.all(started.map((server) => server.stop()));
    relay?.cut();
    await runCommand(home, ["db", "stop"]);
    rmSync(folder, { recursive: true });
  }
};
