import { z } from "zod";
import { linkKindBetween } from "../../core/kinds.js";
import { askedStrength, hasBuiltLink } from "../../graph/links.js";
import { DEFAULTS, ref, Refusal } from "../fields.js";
import { placeForecast } from "../places.js";
import type { Target } from "../rule.js";
import { named, RECOMMENDED_KINDS, requirePair, resolve } from "../targets.js";
import type { RuleKind } from "./kind.js";

/** `strength` is the share of the parent's links that the new one outranks. */
type LinkAdd = { type: "link"; entity: Target; parent: Target; strength: number };

const strength = z.number().min(0).max(1).default(DEFAULTS.strength);
const request = z.object({ type: z.literal("link"), entity: ref, parent: ref, strength });

export const link: RuleKind<LinkAdd, typeof request> = {
  meaning: "Adds a link.",
  request,
  draft(asked, { graph }) {
    const { entity, parent } = requirePair(graph, asked);
    if (linkKindBetween(parent.kind, entity.kind)) return { ...asked, entity, parent };
    throw new Refusal(
      "INVALID_INPUT",
      ["entity"],
      `No kind of link leads from ${parent.kind} to ${entity.kind}.`,
    );
  },
  others: ({ parent }) => [parent],
  describe: ({ entity, parent }) => `Link ${named(parent)} to ${named(entity)}.`,
  toRow: ({ parent, strength }) => ({ other: parent, value: strength }),
  fromRow: (row) => ({ entity: row.entity(), parent: row.other(), strength: row.number() }),
  steps: {
    amend(action, { graph }) {
      const [parent, child] = [resolve(graph, action.parent), resolve(graph, action.entity)];
      if (parent !== undefined && child !== undefined)
        graph.link({ parent, child, strength: action.strength, origin: "link" });
    },
  },
  holds(action, entity, { graph }) {
    const parent = resolve(graph, action.parent);
    return (
      parent === undefined || parent === entity || askedStrength(graph, parent, entity) === action.strength
    );
  },
  preview(action, entity, delta) {
    const parent = resolve(delta.after.graph, action.parent);
    if (parent === undefined) return { notes: [] };
    const isListed = RECOMMENDED_KINDS.includes(action.entity.kind);
    const forecast = isListed ? placeForecast(delta, entity, parent) : { notes: [] };
    const isIdle = hasBuiltLink(delta.after.graph, parent, entity);
    const note = isIdle && "They are linked already. The rule keeps them linked if a later build does not.";
    return { ...forecast, notes: [note, ...forecast.notes], isIdle };
  },
  previewUndo(action, entity, { after: { graph } }) {
    const parent = resolve(graph, action.parent);
    return { notes: [], isIdle: parent !== undefined && hasBuiltLink(graph, parent, entity) };
  },
};
