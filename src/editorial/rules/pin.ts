import { z } from "zod";
import { seedsWithPins, steersOf } from "../../graph/steers.js";
import { DEFAULTS, LIMITS, ref } from "../fields.js";
import { futileForecast, listsOf, movedPins, placeForecast, resolveSeed } from "../places.js";
import type { Target } from "../rule.js";
import { named, requireItemAndSeed, resolve } from "../targets.js";
import type { Delta, Forecast, RuleKind } from "./kind.js";

type Pin = { type: "pin"; entity: Target; seed: Target | null; position: number };

/** A preview of a pin for every list looks for moves in the lists of at most this many seeds. */
const SEEDS_TRIED = 20;

const position = z.int().min(1).max(LIMITS.position).default(DEFAULTS.position);
const request = z.object({ type: z.literal("pin"), entity: ref, seed: ref.optional(), position });

function forecast(action: Pin, entity: number, delta: Delta): Forecast {
  const { graph } = delta.after;
  const seed = resolveSeed(graph, action.seed);
  if (seed === undefined) return { notes: [] };
  const seeds =
    seed === null ? [null, ...seedsWithPins(graph, action.position).slice(0, SEEDS_TRIED)] : [seed];
  const own = placeForecast(delta, entity, seed);
  const { notes, moved } = movedPins(delta, entity, seeds);
  return { ...own, notes: [...own.notes, ...notes], moved };
}

export const pin: RuleKind<Pin, typeof request> = {
  meaning: "Gives an entity a fixed place in lists.",
  request,
  draft: (asked, { graph }) => ({ ...asked, ...requireItemAndSeed(graph, asked) }),
  others: ({ seed }) => [seed],
  describe: ({ entity, seed, position }) => `Pin ${named(entity)} at place ${position} of ${listsOf(seed)}.`,
  toRow: ({ seed, position }) => ({ other: seed, value: position }),
  fromRow: (row) => ({ entity: row.entity(), seed: row.other({ optional: true }), position: row.number() }),
  steps: {
    amend(action, { graph }) {
      const [entity, seed] = [resolve(graph, action.entity), resolveSeed(graph, action.seed)];
      if (entity !== undefined && seed !== undefined) graph.steer("pin", entity, seed, action.position);
    },
  },
  holds(action, entity, { graph }) {
    const seed = resolveSeed(graph, action.seed);
    const hasPlace = (each: number | null): boolean =>
      steersOf(graph, "pin", each === null ? [] : [each]).find(
        (rival) => rival.value === action.position && graph.kind(rival.entity) === action.entity.kind,
      )?.entity === entity;
    return (
      seed === undefined ||
      (seed === null ? [null, ...seedsWithPins(graph, action.position)] : [seed]).every(hasPlace)
    );
  },
  preview(action, entity, delta) {
    const seed = resolveSeed(delta.after.graph, action.seed) ?? null;
    return futileForecast(delta.after, "pin", entity, seed) ?? forecast(action, entity, delta);
  },
  previewUndo: forecast,
};
