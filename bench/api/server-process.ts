import { spawn, type ChildProcess } from "node:child_process";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { packagePath } from "../../src/core/package-path.js";

// oxlint-disable-next-line typescript/no-explicit-any -- a response's shape is whatever the benchmark asked for
export type Json = any;

export interface GraphQLRequest {
  query: string;
  variables?: object;
}

/** A server in a process of its own, which prints `{"url": …}` once it listens. */
export class ServerProcess {
  private constructor(
    readonly url: string,
    private readonly child: ChildProcess,
    private readonly ended: Promise<unknown>,
  ) {}

  /** Its log is thrown away, but still written, so that the cost of logging is measured. */
  static async start(args: string[], env: NodeJS.ProcessEnv): Promise<ServerProcess> {
    const child = spawn(process.execPath, args, { env, stdio: ["ignore", "pipe", "ignore"] });
    const ended = once(child, "close");
    let printed = "";
    for await (const text of child.stdout) {
      printed += text;
      if (!printed.trimEnd().endsWith("}")) continue;
      return new ServerProcess(JSON.parse(printed).url, child, ended);
    }
    throw new Error(`node ${args.join(" ")} ended before it listened. Run it by hand to see why.`);
  }

  static horotone(env: NodeJS.ProcessEnv, command = ["serve"]): Promise<ServerProcess> {
    const collectOnSignal = [
      "--expose-gc",
      "--import",
      `data:text/javascript,process.on("SIGUSR2", () => gc())`,
    ];
    return ServerProcess.start(
      [...collectOnSignal, packagePath("dist/cli/main.js"), ...command, "--port", "0", "--json"],
      env,
    );
  }

  async stop(): Promise<void> {
    this.child.kill();
    await this.ended;
  }

  async request(request: GraphQLRequest, token?: string): Promise<{ data: Json; errors?: Json[] }> {
    const headers = {
      "content-type": "application/json",
      ...(token && { authorization: `Bearer ${token}` }),
    };
    const response = await fetch(`${this.url}/graphql`, {
      method: "POST",
      headers,
      body: JSON.stringify(request),
    });
    return (await response.json()) as Json;
  }

  async data(request: GraphQLRequest, token?: string): Promise<Json> {
    const { data, errors } = await this.request(request, token);
    if (errors) throw new Error(`${request.query}: ${JSON.stringify(errors[0])}`);
    return data;
  }

  async megabytes(metric: string): Promise<number> {
    const metrics = await (await fetch(`${this.url}/metrics`)).text();
    return Number(new RegExp(`^${metric} (\\d+)$`, "m").exec(metrics)![1]) / 2 ** 20;
  }

  /** What survives a full collection. Resident memory also holds garbage, which can hide a leak or mimic one. */
  async liveMegabytes(): Promise<number> {
    this.child.kill("SIGUSR2");
    await sleep(100);
    const parts = ["nodejs_heap_size_used_bytes", "nodejs_external_memory_bytes"];
    const [heap, buffers] = await Promise.all(parts.map((metric) => this.megabytes(metric)));
    return heap + buffers;
  }

  /** Pages through the one connection of a query that takes `$after`, until it has `limit` nodes. */
  async nodes(query: string, limit: number, token?: string): Promise<Json[]> {
    const found = [];
    for (let after = null, more = true; more && found.length < limit;) {
      const [{ edges, pageInfo }]: Json[] = Object.values(
        await this.data({ query, variables: { after } }, token),
      );
      found.push(...edges.map(({ node }: Json) => node));
      ({ hasNextPage: more, endCursor: after } = pageInfo);
    }
    return found;
  }

  /** The entities of a kind, the most played first. */
  list(kind: string, limit: number): Promise<{ id: string; key: string; name: string }[]> {
    const query = `query ($after: String) { entities(kind: ${kind}, first: 100, after: $after) {
      edges { node { id key name } } pageInfo { hasNextPage endCursor } } }`;
    return this.nodes(query, limit);
  }
}

/** Runs `work` with a server, and stops the server whatever happens. */
export async function withServer<Result>(
  starting: Promise<ServerProcess>,
  work: (server: ServerProcess) => Promise<Result>,
): Promise<Result> {
  const server = await starting;
  return work(server).finally(() => server.stop());
}
