import { afterEach, beforeEach, expect, it, vi } from "vitest";
import { Pacer } from "../../src/api/pacer.js";

beforeEach(() => void vi.useFakeTimers({ toFake: ["performance"] }));
afterEach(() => void vi.useRealTimers());

it("runs light work at once", () => {
  const pacer = new Pacer(30);
  expect([1, 2, 3].map((job) => pacer.run(() => job))).toEqual([1, 2, 3]);
});

it("lets others run between heavy jobs, and drops those left at the time limit", async () => {
  const pacer = new Pacer(1);
  const order: string[] = [];
  setImmediate(() => order.push("another request"));
  const jobs = ["a", "b", "c", "d", "e"].map(async (name) =>
    pacer.run(() => {
      vi.advanceTimersByTime(400);
      order.push(name);
    }),
  );
  const outcomes = await Promise.allSettled(jobs);
  expect(order).toEqual(["a", "another request", "b", "c"]);
  expect(outcomes.at(-1)).toMatchObject({ reason: { code: "QUERY_TOO_COSTLY" } });
});
