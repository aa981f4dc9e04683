import { z } from "zod";
import type { Graph } from "../../graph/graph.js";
import { linksFrom } from "../../graph/links.js";
import { steerValues } from "../../graph/steers.js";
import { DEFAULTS, LIMITS, ref } from "../fields.js";
import { futileForecast, isFallback, listsOf, placeForecast, resolveSeed } from "../places.js";
import type { Target } from "../rule.js";
import { named, requireItemAndSeed, resolve } from "../targets.js";
import type { RuleKind } from "./kind.js";

type Promote = { type: "promote"; entity: Target; seed: Target | null; boost: number };

const boost = z.number().gt(1).max(LIMITS.boost).default(DEFAULTS.boost);
const request = z.object({ type: z.literal("promote"), entity: ref, seed: ref.optional(), boost });

/** A list that shows what a promotion for every list does: that of a track's artist, or of an artist's best parent. */
function exampleSeed(graph: Graph, entity: number): number | undefined {
  const parents = (kind?: "Artist"): number | undefined =>
    linksFrom(graph, entity, "parents", { kind, limit: 1 })[0]?.parent;
  return graph.performers(entity)[0] ?? parents("Artist") ?? parents();
}

export const promote: RuleKind<Promote, typeof request> = {
  meaning: "Multiplies an entity's score in lists.",
  request,
  draft: (asked, { graph }) => ({ ...asked, ...requireItemAndSeed(graph, asked) }),
  others: ({ seed }) => [seed],
  describe: ({ entity, seed, boost }) =>
    `Promote ${named(entity)} by a factor of ${boost} in ${listsOf(seed)}.`,
  toRow: ({ seed, boost }) => ({ other: seed, value: boost }),
  fromRow: (row) => ({ entity: row.entity(), seed: row.other({ optional: true }), boost: row.number() }),
  steps: {
    amend(action, { graph }) {
      const [entity, seed] = [resolve(graph, action.entity), resolveSeed(graph, action.seed)];
      if (entity !== undefined && seed !== undefined) graph.steer("promotion", entity, seed, action.boost);
    },
  },
  holds(action, entity, { graph }) {
    const seed = resolveSeed(graph, action.seed);
    return (
      seed === undefined ||
      steerValues(graph, "promotion", entity, seed).every((value) => value === action.boost)
    );
  },
  preview(action, entity, delta) {
    const { graph } = delta.after;
    const seed = resolveSeed(graph, action.seed);
    if (seed === undefined) return { notes: [] };
    const futile = futileForecast(delta.after, "promotion", entity, seed);
    if (futile) return futile;
    const [former] = steerValues(delta.before.graph, "promotion", entity, seed);
    const listSeed = seed ?? exampleSeed(graph, entity);
    const forecast = listSeed === undefined ? { notes: [] } : placeForecast(delta, entity, listSeed);
    const isUnscored = listSeed !== undefined && isFallback(delta, entity, listSeed);
    const isPinned = steerValues(graph, "pin", entity, seed)[0] !== undefined;
    const notes = [
      former !== undefined && former !== action.boost && `It replaces a promotion by a factor of ${former}.`,
      isPinned && "It is pinned, and a pin beats a promotion.",
      isUnscored &&
        !isPinned &&
        "It is only a fallback there, with no score to raise. Pin it, or add a link.",
    ];
    const isIdle = isPinned || (seed !== null && isUnscored);
    return { ...forecast, notes: [...forecast.notes, ...notes], isIdle };
  },
};
