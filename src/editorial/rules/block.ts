import { z } from "zod";
import { isBlocked } from "../../graph/blocks.js";
import { ref } from "../fields.js";
import { holders } from "../identity.js";
import type { Target } from "../rule.js";
import { named, RECOMMENDED_KINDS, requireTarget } from "../targets.js";
import type { RuleKind } from "./kind.js";

const request = z.object({ type: z.literal("block"), entity: ref });

export const block: RuleKind<{ type: "block"; entity: Target }, typeof request> = {
  meaning: "Keeps an entity out of every recommendation.",
  request,
  draft: ({ type, entity }, { graph }) => ({ type, entity: requireTarget(graph, entity, "entity") }),
  others: () => [],
  describe: ({ entity }) => `Block ${named(entity)}.`,
  toRow: () => ({}),
  fromRow: (row) => ({ entity: row.entity() }),
  steps: {
    amend({ entity }, editing) {
      for (const holder of holders(editing, entity)) editing.graph.block(holder, null);
    },
  },
  holds: (_, entity, { graph }) => isBlocked(graph, entity),
  preview: (action, entity, { before }) => ({
    notes: [
      isBlocked(before.graph, entity)
        ? "Another rule blocks it already. It stays blocked until both have ended."
        : !RECOMMENDED_KINDS.includes(action.entity.kind) && "Its members can still be recommended.",
    ],
  }),
  previewUndo: (_, entity, { after }) => ({
    notes: [isBlocked(after.graph, entity) && "Another rule still blocks it."],
  }),
};
