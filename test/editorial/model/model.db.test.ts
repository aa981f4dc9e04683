/**
 * Plays random sequences of rules, undos, rebuilds and rollbacks, and compares every read path with a naive model.
 * The model (history.ts and world.ts) follows docs/editors.md, and must share no code with the product.
 * steps.ts lists the few sequences that are never played, most because the guide does not say what they do.
 *
 *   HOROTONE_MODEL_SEEDS=1-50,77   other seeds
 *   HOROTONE_MODEL_STEPS=80        longer sequences
 *   HOROTONE_MODEL_SHRINK=1        cut a failing sequence down to the steps that matter, which takes some minutes
 */
import { afterAll, expect, it } from "vitest";
import { wipeDatabase } from "../../support/neo4j.js";
import { play } from "./play.js";
import { shrink } from "./shrink.js";
import { STEP_TYPES } from "./steps.js";

const { HOROTONE_MODEL_SEEDS, HOROTONE_MODEL_STEPS, HOROTONE_MODEL_SHRINK } = process.env;
const TIMEOUT_MS = 600_000;

const length = Number(HOROTONE_MODEL_STEPS || 40);
const seeds = (HOROTONE_MODEL_SEEDS || "1-3").split(",").flatMap((range) => {
  if (!/^\d+(-\d+)?$/.test(range))
    throw new Error(`HOROTONE_MODEL_SEEDS has "${range}". Expected, say, 1-50,77.`);
  const [first, last = first] = range.split("-").map(Number) as [number, number?];
  return Array.from({ length: last - first + 1 }, (_, at) => first + at);
});

const played = new Set<string>();

afterAll(wipeDatabase);

it.each(seeds)(
  "does what the editors' guide says, from seed %i",
  async (seed) => {
    const outcome = await play({ seed, length });
    for (const { type } of outcome.steps) played.add(type);
    if (!outcome.failure) return;
    const { steps, failure } = HOROTONE_MODEL_SHRINK ? await shrink(outcome) : outcome;
    const lines = steps.map(({ step, type, ...rest }) => `  ${step}. ${type} ${JSON.stringify(rest)}`);
    failure!.message += `\nHOROTONE_MODEL_SEEDS=${seed} fails at the last of these steps:\n${lines.join("\n")}`;
    throw failure;
  },
  TIMEOUT_MS,
);

it.skipIf(HOROTONE_MODEL_SEEDS || HOROTONE_MODEL_STEPS)("has played every type of step by default", () => {
  expect([...played].sort()).toEqual(STEP_TYPES.toSorted());
});
