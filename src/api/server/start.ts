import type { AddressInfo } from "node:net";
import type { FastifyInstance } from "fastify";
import type { GraphQLSchema } from "graphql";
import { destination, pino, type DestinationStream } from "pino";
import { createAccess } from "../../app/serving/access.js";
import { modelVariants } from "../../app/recommend/experiment.js";
import { App } from "../../app/serving/app.js";
import type { Serving } from "../../app/serving/serving.js";
import { HorotoneError } from "../../core/errors.js";
import type { Store } from "../../store/open-store.js";
import type { ApiConfig } from "../context.js";
import { createSchema } from "../schema.js";
import { asSubgraph } from "../subgraph.js";
import { createHttpServer } from "./http.js";

const IDLE_SWEEP_MS = 50;

export interface RunningServer {
  /** Such as `http://127.0.0.1:4000`. */
  url: string;
  serving: Serving;
  /** Stops listening, and resolves when the requests under way have been answered. */
  close(): Promise<void>;
}

/** Lines go out in batches off the main thread, and are dropped if nobody reads them, so logging never stalls. */
function stderrLog(): DestinationStream {
  return destination({ dest: 2, sync: false, minLength: 4096, periodicFlush: 100, maxLength: 16_000_000 });
}

async function drain(app: FastifyInstance, limitSeconds: number): Promise<void> {
  // A connection that is busy now would otherwise stay open, once answered, until its keep-alive ran out.
  const sweep = setInterval(() => app.server.closeIdleConnections(), IDLE_SWEEP_MS);
  const cutOff = setTimeout(() => app.server.closeAllConnections(), limitSeconds * 1000);
  await app.close();
  clearInterval(sweep);
  clearTimeout(cutOff);
}

/** Loads the active build and listens. With no build, or with the database down, it listens all the same. */
export async function startServer(
  store: Store,
  config: ApiConfig,
  { schema = createSchema(), log = stderrLog() }: { schema?: GraphQLSchema; log?: DestinationStream } = {},
): Promise<RunningServer> {
  // Refused now, and not at some listener's first playlist.
  modelVariants(config.variants);
  const logger = pino(
    {
      level: config.logLevel,
      timestamp: pino.stdTimeFunctions.isoTime,
      formatters: { level: (level) => ({ level }) },
    },
    log,
  );
  const services = { app: new App(store, logger), config, access: createAccess(config) };
  const { serving } = services.app;
  const app = await createHttpServer(config.subgraph ? asSubgraph(schema) : schema, services, logger);
  const close = async (): Promise<void> => {
    await drain(app, config.maxRequestSeconds);
    serving.stop();
  };

  await serving.start();
  try {
    await app.listen({ host: config.host, port: config.port });
  } catch (cause) {
    await close();
    const message = `Cannot listen on ${config.host}, port ${config.port}: ${(cause as Error).message}. Choose another with --host or --port.`;
    throw new HorotoneError("BAD_CONFIGURATION", message, { cause });
  }
  const host = config.host.includes(":") ? `[${config.host}]` : config.host;
  return { url: `http://${host}:${(app.server.address() as AddressInfo).port}`, serving, close };
}
