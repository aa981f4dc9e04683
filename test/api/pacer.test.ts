import { setImmediate as nextTurn } from "node:timers/promises";
import { afterEach, beforeEach, expect, it, vi } from "vitest";
import { Pacer } from "../../src/api/pacer.js";

beforeEach(() => void vi.useFakeTimers({ toFake: ["performance"] }));
afterEach(async () => {
  await nextTurn();
  vi.useRealTimers();
});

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

it("gives heavy requests turns about, and lets others in after each", async () => {
  const order: string[] = [];
  const pacers = { a: new Pacer(30), b: new Pacer(30) };
  vi.advanceTimersByTime(100);
  const jobs = Object.entries(pacers).flatMap(([name, pacer]) =>
    [1, 2].map(async (job) =>
      pacer.run(() => {
        vi.advanceTimersByTime(100);
        order.push(name + job);
        setImmediate(() => order.push("other"));
      }),
    ),
  );
  await Promise.all(jobs);
  expect(order.join(" ")).toBe("a1 other b1 other a2 other b2");
});

it("sees the time that work takes after it has returned a promise", async () => {
  const pacer = new Pacer(30);
  const order: string[] = [];
  setImmediate(() => order.push("other"));
  const jobs = ["a", "b"].map(async (name) =>
    pacer.runAlone(async () => {
      await Promise.resolve();
      vi.advanceTimersByTime(100);
      order.push(name);
    }),
  );
  await Promise.all(jobs);
  expect(order).toEqual(["a", "other", "b"]);
});
