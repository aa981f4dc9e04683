import fc from "fast-check";
import { expect, it } from "vitest";
import { steersOf } from "../../src/graph/steers.js";
import { listOf } from "../../src/playlist/list.js";
import { defaultRules } from "../../src/playlist/rules.js";
import type { Recommender } from "../../src/ranking/recommender.js";
import type { Changes } from "../graph/amend.js";
import { makeGraph } from "../graph/make-graph.js";

const SEEDS = [0, 1];

/** Two artists to seed with, and tracks whose scores fall as 1 / rank. The last tenth are fallbacks. */
function scene(count: number) {
  const tracks = Array.from({ length: count }, (_, at) => SEEDS.length + at);
  const { amended } = makeGraph([
    ...SEEDS.map((at) => ({ kind: "Artist" as const, key: `artist ${at}` })),
    ...tracks.map((at) => ({ kind: "Track" as const, key: String(at).padStart(6, "0") })),
  ]);
  const scored = (entity: number) => ({ entity, score: 1 / entity, fallback: entity > 0.9 * count });
  const work = { ranked: 0 };
  const recommender = {
    *rank(_graph, { only }) {
      for (const entity of only?.toSorted((a, b) => a - b) ?? tracks) {
        work.ranked++;
        yield scored(entity);
      }
    },
  } as Recommender;
  function list(changes: Changes, length = Infinity) {
    const graph = amended(changes);
    const seeds = SEEDS.map((entity) => ({ entity, weight: 1 }));
    const entities = [];
    for (const { entity } of listOf(
      graph,
      recommender,
      { kind: "Track", seeds, rules: defaultRules() },
      { onRemoved: () => {} },
    ))
      if (entities.push(entity) === length) break;
    return { graph, entities };
  }
  return { tracks, scored, work, list };
}

it("gives the list that scoring every promotion and placing every pin would", () => {
  const { tracks, scored, list } = scene(400);
  const steer = fc.record({
    how: fc.constantFrom("pin" as const, "promotion" as const),
    entity: fc.constantFrom(...tracks),
    seed: fc.constantFrom(null, ...SEEDS),
    value: fc.oneof(fc.integer({ min: 2, max: 4 }), fc.integer({ min: 2, max: 100 })),
  });
  fc.assert(
    fc.property(
      fc.array(steer, { maxLength: 800, size: "max" }),
      fc.subarray(tracks, { maxLength: 30 }),
      (steers, blocks) => {
        const { graph, entities } = list((editor) => {
          for (const { how, entity, seed, value } of steers) editor.steer(how, entity, seed, value);
          for (const entity of blocks) editor.block(entity, null);
        });
        const pins = steersOf(graph, "pin", SEEDS).filter(({ entity }) => !blocks.includes(entity));
        const boosts = new Map(
          steersOf(graph, "promotion", SEEDS).map(({ entity, value }) => [entity, value]),
        );
        const boostOf = (entity: number) => (scored(entity).fallback ? 1 : (boosts.get(entity) ?? 1));
        const scoreOf = (entity: number) => scored(entity).score * boostOf(entity);
        const ranked = tracks
          .filter((track) => !blocks.includes(track) && !pins.some(({ entity }) => entity === track))
          .sort(
            (a, b) => scoreOf(b) - scoreOf(a) || Number(boostOf(a) > 1) - Number(boostOf(b) > 1) || a - b,
          );
        const places: number[] = [];
        const displaced = pins.filter(({ entity, value }) => (places[value] ??= entity) !== entity);
        for (const { entity, value } of displaced.sort((a, b) => a.value - b.value)) {
          let place = value;
          while (place in places) place++;
          places[place] = entity;
        }
        const expected = Array.from({ length: 1000 }, (_, at) => places[at + 1] ?? ranked.shift());
        expect(entities).toEqual(expected.filter((entity) => entity !== undefined));
      },
    ),
    { seed: 14, numRuns: 60 },
  );
});

it.each(["promotion", "pin"] as const)("ranks little more for a page under 10,000 of a %s", (how) => {
  const { tracks, work, list } = scene(20_000);
  list(
    (editor) => tracks.filter((track) => track % 2).forEach((track) => editor.steer(how, track, null, 2)),
    20,
  );
  expect(work.ranked).toBeLessThan(150);
});
