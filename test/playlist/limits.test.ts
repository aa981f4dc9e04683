import { expect, it } from "vitest";
import { listOf, MAX_REMOVED } from "../../src/playlist/list.js";
import { defaultRules } from "../../src/playlist/rules.js";
import type { Recommender } from "../../src/ranking/recommender.js";
import { rotation } from "../links/make-counts.js";
import { train } from "../ranking/scenes.js";

const built = await train(
  {
    spins: rotation(
      "fm",
      Array.from({ length: 4000 }, (_, at) => 1 + (at % 9)),
    ),
  },
  { epochs: 1, cmfRank: 0 },
);
const tooCostly = expect.objectContaining({ code: "QUERY_TOO_COSTLY" });
const first = (model: Recommender, weights: Record<string, number>, deny: number[] = []) =>
  listOf(
    built.graph,
    model,
    { kind: "Track", seeds: built.seeds(weights), rules: { ...defaultRules(), deny } },
    { onRemoved: () => {} },
  ).next().value;

it("refuses a list whose rules remove more than the limit, and serves one at the limit", () => {
  const [denied, kept] = [built.id("Song 1"), built.id("Song 2")];
  const offering = (count: number): Recommender => ({
    ...built.recommenders.popularity!,
    rank: () =>
      [...Array<number>(count).fill(denied), kept].map((entity) => ({ entity, score: 1, fallback: true })),
  });
  expect(first(offering(MAX_REMOVED), {}, [denied])?.entity).toBe(kept);
  expect(() => first(offering(MAX_REMOVED + 1), {}, [denied])).toThrow(tooCostly);
});

it("serves a list with a hundred dislikes, and refuses one that measures thousands of tracks against 2,000", () => {
  const dislikes = (count: number) =>
    Object.fromEntries(Array.from({ length: count }, (_, at) => [`Artist ${at}`, -1]));
  const model = built.recommenders.default!;
  expect(first(model, { ...dislikes(100), "Artist 3000": 1 })?.score).toBeGreaterThan(0);
  const everything = Array.from({ length: 4000 }, (_, at) => built.id(`Artist ${at}`));
  expect(() => first(model, dislikes(2000), everything)).toThrow(tooCostly);
});
