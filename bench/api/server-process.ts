import { spawn } from "node:child_process";
import { once } from "node:events";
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
    readonly stop: () => Promise<void>,
  ) {}

  /** Its log is thrown away, but still written, so that the cost of logging is measured. */
  static async start(args: string[], env: NodeJS.ProcessEnv): Promise<ServerProcess> {
    const child = spawn(process.execPath, args, { env, stdio: ["ignore", "pipe", "ignore"] });
    const ended = once(child, "close");
    let printed = "";
    for await (const text of child.stdout) {
      printed += text;
      if (!printed.trimEnd().endsWith("}")) continue;
      return new ServerProcess(JSON.parse(printed).url, async () => void (child.kill(), await ended));
    }
    throw new Error(`node ${args.join(" ")} ended before it listened. Run it by hand to see why.`);
  }

  static horotone(env: NodeJS.ProcessEnv): Promise<ServerProcess> {
    return ServerProcess.start([packagePath("dist/cli/main.js"), "serve", "--port", "0", "--json"], env);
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

  async megabytes(metric: "process_resident_memory_bytes" | "horotone_peak_memory_bytes"): Promise<number> {
    const metrics = await (await fetch(`${this.url}/metrics`)).text();
    return Number(new RegExp(`^${metric} (\\d+)$`, "m").exec(metrics)![1]) / 2 ** 20;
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
  return work(server).finally(server.stop);
}
