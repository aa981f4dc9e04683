import autocannon from "autocannon";
import { percentile } from "../../src/math/distributions.js";
import { seededRandom } from "../../src/math/random.js";
import type { GraphQLRequest, ServerProcess } from "./server-process.js";

/** How long each load runs. */
export const SECONDS = Number(process.env.HOROTONE_BENCH_LOAD_SECONDS ?? 5);

export interface Measured {
  perSecond: number;
  medianMs: number;
  p99Ms: number;
}

/** Draws items with equal chances, or with Zipf's 1 / rank. */
export function sampler<Item>(items: readonly Item[], law: "uniform" | "zipf", seed = 1): () => Item {
  const random = seededRandom(seed);
  return () =>
    items[Math.floor(law === "zipf" ? (items.length + 1) ** random() - 1 : items.length * random())];
}

/** Keeps `connections` requests under way for a time, or for a number of requests. Any failed request throws. */
export function load(
  { url }: ServerProcess,
  next: () => GraphQLRequest,
  options: { connections?: number } & ({ duration: number } | { amount: number }),
): Promise<Measured> {
  const times: number[] = [];
  const began = performance.now();
  let ended = began;
  return new Promise((resolve, reject) => {
    const running = autocannon(
      {
        url: `${url}/graphql`,
        connections: 8,
        timeout: 60,
        sampleInt: 100,
        ...options,
        method: "POST",
        headers: { "content-type": "application/json" },
        requests: [{ setupRequest: (request) => ({ ...request, body: JSON.stringify(next()) }) }],
        verifyBody: (body) => String(body).startsWith('{"data":'),
      },
      (error, result) => {
        const failed = error ?? result.errors + result.non2xx + result.mismatches;
        if (failed) return reject(new Error(`Requests like ${next().query} failed: ${failed}`));
        resolve({
          perSecond: (1000 * times.length) / (ended - began),
          medianMs: percentile(times, 50),
          p99Ms: percentile(times, 99),
        });
      },
    );
    running.on("response", (_client, _status, _bytes, ms) => {
      times.push(ms);
      ended = performance.now();
    });
  });
}
