import { z } from "zod";
import { ref, Refusal } from "../fields.js";
import { mergeStands, unrenamed, wasMergedAway } from "../identity.js";
import type { Target } from "../rule.js";
import { named, refOf, requireTarget, resolve } from "../targets.js";
import type { RuleKind } from "./kind.js";

export type Merge = { type: "merge"; entity: Target; into: Target };

const request = z.object({ type: z.literal("merge"), entity: ref, into: ref });

export const merge: RuleKind<Merge, typeof request> = {
  meaning: "Makes two entities one.",
  request,
  draft: (asked, { graph }) => ({
    ...asked,
    entity: requireTarget(graph, asked.entity, "entity"),
    into: requireTarget(graph, asked.into, "into", [asked.entity.kind]),
  }),
  check({ entity, into }) {
    if (entity.key === into.key) throw new Refusal("CONFLICT", ["into"], `Both are “${into.name}” already.`);
  },
  others: ({ into }) => [into],
  describe: ({ entity, into }) => `Merge ${named(entity)} into “${into.name}”.`,
  toRow: ({ into }) => ({ other: into }),
  fromRow: (row) => ({ entity: row.entity(), into: row.other() }),
  steps: {
    mergeEntities(action, editing, rule) {
      const { graph, rules } = editing;
      const [entity, into] = [resolve(graph, action.entity), resolve(graph, action.into)];
      if (entity === undefined || into === undefined) return;
      const stands = mergeStands(rules, rule);
      if (entity === into && (stands || rules.isInBuild(rule))) {
        // The build has made the merge, but its logs may lack the duplicate's name.
        graph.addAliases(into, [unrenamed(rules, action.entity).name]);
      }
      // A build may have the duplicate inside a third entity, by a merge that has ended. That one must stay apart.
      if (entity !== into && stands && !wasMergedAway(editing, action.entity)) graph.merge(entity, into);
    },
  },
  correction({ entity, into }, { rules }, rule) {
    // An added survivor is provisional until the logs have it, so a build must not make it out of the duplicate.
    const intoName = rules.of("add", into).length > 0 ? undefined : unrenamed(rules, into).name;
    return mergeStands(rules, rule)
      ? { type: "merge", entity: refOf(entity), into: refOf(into), intoName }
      : undefined;
  },
  // Only a build can part the two. Until then, an ended merge keeps the duplicate's name on the survivor.
  reverse: (action) => action,
  holds: (action, entity, { graph }) => (resolve(graph, action.into) ?? entity) === entity,
  preview: () => ({
    notes: ["Links, credits and saved ids follow at once. The next build adds up their counts."],
  }),
  previewUndo: (action, entity, { after }) => ({
    notes: [
      entity === resolve(after.graph, action.into) &&
        "They are one entity in the active build. The next build parts them.",
    ],
  }),
};
