import type { FastifyInstance } from "fastify";
import type { Serving } from "../../app/serving/serving.js";
import { publicError } from "./errors.js";
import type { Metrics } from "./metrics.js";

/** The endpoints that load balancers and monitors call. */
export function serveProbes(app: FastifyInstance, serving: Serving, { registry }: Metrics): void {
  app.get("/healthz", () => ({ alive: true }));
  app.get("/readyz", (_request, reply) => {
    const problem = serving.problem();
    const buildId = serving.loaded?.snapshot.build.id ?? null;
    return problem
      ? reply.code(503).send({ ready: false, buildId, ...publicError(problem) })
      : { ready: true, buildId };
  });
  app.get("/metrics", async (_request, reply) =>
    reply.type(registry.contentType).send(await registry.metrics()),
  );
}
