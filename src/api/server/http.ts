import { randomUUID } from "node:crypto";
import type { IncomingMessage } from "node:http";
import { fastifyApolloHandler } from "@as-integrations/fastify";
import fastifyCors from "@fastify/cors";
import fastifyRateLimit, { normalizeIP } from "@fastify/rate-limit";
import Fastify, {
  LogController,
  type FastifyBaseLogger,
  type FastifyError,
  type FastifyInstance,
  type FastifyRequest,
} from "fastify";
import type { GraphQLSchema } from "graphql";
import type { ServerSettings } from "../../core/settings/server.js";
import { Context, type Services } from "../context.js";
import { createApollo } from "./apollo.js";
import { errorBody, publicError } from "./errors.js";
import { checkHosts } from "./hosts.js";
import { createMetrics, type Metrics } from "./metrics.js";
import { sendGraphiql, servePages, wantsPage } from "./pages.js";
import { serveProbes } from "./probes.js";

const REQUEST_ID = "x-request-id";
const MAX_ADDRESS_CHARACTERS = 64;
const REFUSAL_CODES: Record<number, string> = { 413: "QUERY_TOO_COSTLY", 429: "RATE_LIMITED" };

/** The caller's id if it is plain enough to log and echo, else a new one. */
function requestId({ headers }: IncomingMessage): string {
  const given = headers[REQUEST_ID];
  return typeof given === "string" && /^[\w.:-]{1,128}$/.test(given) ? given : randomUUID();
}

/**
 * The key under which the rate limiter remembers a client behind a proxy. The header may hold any text, and a slice of a
 * string keeps all of it in memory, so the key is a short copy.
 */
function forwardedAddress({ ip }: FastifyRequest): string {
  return normalizeIP(Buffer.from(ip.slice(0, MAX_ADDRESS_CHARACTERS)).toString());
}

/** One log line and one observation for each request. Neither holds its query, variables or token. */
function observeRequests(app: FastifyInstance, metrics: Metrics): void {
  app.addHook("onRequest", (request, reply, done) => {
    reply.header(REQUEST_ID, request.id).header("x-content-type-options", "nosniff");
    done();
  });
  app.addHook("onResponse", (request, { statusCode: status, elapsedTime }, done) => {
    const route = request.routeOptions.url ?? "other";
    metrics.observeRequest(route, status, elapsedTime / 1000);
    const facts = { method: request.method, route, status, ms: Math.round(elapsedTime * 100) / 100 };
    request.log[route === "/graphql" ? "info" : "debug"](facts, "Answered");
    done();
  });
}

function answerErrors(app: FastifyInstance, { maxBodyBytes }: ServerSettings): void {
  app.setErrorHandler((error: FastifyError, request, reply) => {
    const status = error.statusCode ?? 500;
    if (status >= 500) {
      request.log.error({ err: error }, "A request failed");
      return reply.code(500).send(errorBody(publicError(error)));
    }
    const message =
      status === 413 ? `The request's body is larger than ${maxBodyBytes} bytes.` : error.message;
    return reply.code(status).send(errorBody({ code: REFUSAL_CODES[status] ?? "BAD_REQUEST", message }));
  });
}

/** The whole HTTP surface, not yet listening. */
export async function createHttpServer(
  schema: GraphQLSchema,
  services: Services,
  logger: FastifyBaseLogger,
): Promise<FastifyInstance> {
  const { config } = services;
  const { serving } = services.app;
  const app = Fastify({
    loggerInstance: logger,
    logController: new LogController({ disableRequestLogging: true, requestIdLogLabel: "requestId" }),
    genReqId: requestId,
    bodyLimit: config.maxBodyBytes,
    requestTimeout: Math.ceil(config.maxRequestSeconds * 1000),
    trustProxy: config.trustedProxies.length > 0 && config.trustedProxies,
    // A request that arrives on an open connection while the server drains is answered like any other.
    return503OnClosing: false,
  });
  const metrics = createMetrics(serving);
  observeRequests(app, metrics);
  answerErrors(app, config);
  checkHosts(app, config);
  if (config.corsOrigins.length > 0) {
    await app.register(fastifyCors, {
      origin: config.corsOrigins,
      methods: ["GET", "POST"],
      exposedHeaders: [REQUEST_ID],
      maxAge: 600,
    });
  }
  await app.register(fastifyRateLimit, {
    global: false,
    ...(config.trustedProxies.length > 0 && { keyGenerator: forwardedAddress }),
  });
  serveProbes(app, serving, metrics);
  await servePages(app);

  const apollo = createApollo(schema, config, logger, metrics);
  await apollo.start();
  app.addHook("onClose", () => apollo.stop());
  const answer = fastifyApolloHandler(apollo, {
    context: async ({ headers, log }) => new Context(services, headers.authorization, log),
  });
  app.route({
    method: ["GET", "POST"],
    url: "/graphql",
    config: { rateLimit: { max: config.maxRequestsPerSecond, timeWindow: 1000 } },
    handler: (request, reply) =>
      wantsPage(request) ? sendGraphiql(reply) : answer.call(app, request, reply),
  });
  return app;
}
