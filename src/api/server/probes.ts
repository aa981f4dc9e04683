import type { FastifyInstance } from "fastify";
import type { Serving } from "../../app/serving/serving.js";
import { publicError } from "./errors.js";
import type { Metrics } from "./metrics.js";

/** The endpoints that load balancers and monitors call. */
export function serveProbes(app: FastifyInstance, serving: Serving, { registry }: Metrics): void {
  app.get("/healthz", () => ({ alive: true }));
  app.get("/readyz", (_request, reply) => {
    const problem = serving.problem();
    const { loaded, pollFailure, refusal } = serving;
    return reply.code(problem ? 503 : 200).send({
      ready: !problem,
      buildId: loaded?.build.id ?? null,
      ...(problem && publicError(problem)),
      database: { available: !pollFailure, ...(pollFailure && publicError(pollFailure)) },
      refusedBuild: refusal && { id: refusal.buildId, ...publicError(refusal.error) },
    });
  });
  app.get("/metrics", async (_request, reply) =>
    reply.type(registry.contentType).send(await registry.metrics()),
  );
}
