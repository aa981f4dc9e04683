import { collectDefaultMetrics, Counter, Gauge, Histogram, Registry } from "prom-client";
import type { Serving } from "../../app/serving/serving.js";

const DURATION_BUCKETS = [0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5, 30];

export interface Metrics {
  registry: Registry;
  observeRequest(route: string, status: number, seconds: number): void;
  countError(code: string): void;
}

/** No label takes a value that a client chooses, so the number of series is bounded. */
export function createMetrics(serving: Serving): Metrics {
  const registry = new Registry();
  const registers = [registry];
  collectDefaultMetrics({ register: registry });
  const durations = new Histogram({
    name: "horotone_http_request_duration_seconds",
    help: "Time to answer an HTTP request.",
    labelNames: ["route", "status"],
    buckets: DURATION_BUCKETS,
    registers,
  });
  const errors = new Counter({
    name: "horotone_graphql_errors_total",
    help: "GraphQL errors sent to clients.",
    labelNames: ["code"],
    registers,
  });
  const gauge = (name: string, help: string, read: () => number): Gauge =>
    new Gauge({
      name,
      help,
      registers,
      collect() {
        this.set(read());
      },
    });
  gauge("horotone_ready", "1 while a build is loaded.", () => (serving.problem() ? 0 : 1));
  gauge("horotone_database_available", "1 while the database answers.", () => (serving.pollFailure ? 0 : 1));
  gauge("horotone_build_refused", "1 while the active build cannot be loaded.", () =>
    serving.refusal ? 1 : 0,
  );
  gauge("horotone_editorial_revision", "The newest editorial change applied here.", () => serving.revision);
  gauge(
    "horotone_peak_memory_bytes",
    "Most memory resident so far.",
    () => process.resourceUsage().maxRSS * 1024,
  );
  new Gauge({
    name: "horotone_build_created_seconds",
    help: "When the build being served was made, in seconds since the epoch.",
    labelNames: ["build"],
    registers,
    collect() {
      this.reset();
      const build = serving.loaded?.snapshot.build;
      if (build) this.set({ build: build.id }, Date.parse(build.createdAt) / 1000);
    },
  });
  return {
    registry,
    observeRequest: (route, status, seconds) => durations.observe({ route, status }, seconds),
    countError: (code) => errors.inc({ code }),
  };
}
