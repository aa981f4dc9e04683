import { z } from "zod";
import { isBlocked } from "../../graph/blocks.js";
import { counted } from "../../text/numbers.js";
import { ref } from "../fields.js";
import { holders } from "../identity.js";
import type { Target } from "../rule.js";
import { named, requirePair, resolve } from "../targets.js";
import type { RuleKind } from "./kind.js";

const request = z.object({ type: z.literal("block-pair"), entity: ref, parent: ref });

export const blockPair: RuleKind<{ type: "block-pair"; entity: Target; parent: Target }, typeof request> = {
  meaning: "Keeps an entity out of the recommendations from one parent or seed.",
  request,
  draft: (asked, { graph }) => ({ ...asked, ...requirePair(graph, asked) }),
  others: ({ parent }) => [parent],
  describe: ({ entity, parent }) => `Never recommend ${named(entity)} from ${named(parent)}.`,
  toRow: ({ parent }) => ({ other: parent }),
  fromRow: (row) => ({ entity: row.entity(), parent: row.other() }),
  steps: {
    amend(action, editing) {
      const children = holders(editing, action.entity);
      for (const parent of holders(editing, action.parent)) {
        // Once the two are merged there is no pair left, and an artist must not lose its own tracks.
        if (!children.includes(parent)) for (const child of children) editing.graph.block(child, parent);
      }
    },
  },
  holds(action, entity, { graph }) {
    const parent = resolve(graph, action.parent);
    return parent === undefined || parent === entity || isBlocked(graph, entity, parent);
  },
  preview: (action, entity, { after }) => ({
    notes: [
      action.entity.kind === "Artist" &&
        `This covers ${counted(after.graph.tracksBy(entity).length, "track")} too.`,
    ],
  }),
};
