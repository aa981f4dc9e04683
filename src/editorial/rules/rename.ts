import { z } from "zod";
import type { Graph } from "../../graph/graph.js";
import { spelled } from "../../graph/lookup.js";
import { tracksTitled } from "../../graph/songs.js";
import { identityOf } from "../../text/names.js";
import { name, ref } from "../fields.js";
import { mergeStands, standingMerge, unrenamed, wasMergedAway } from "../identity.js";
import type { RuleSet } from "../rule-set.js";
import type { Target } from "../rule.js";
import { named, refOf, requireTarget, resolve } from "../targets.js";
import type { RuleKind } from "./kind.js";
import type { Merge } from "./merge.js";
import type { Split } from "./split.js";

export type Rename = { type: "rename"; entity: Target; name: string };

const request = z.object({ type: z.literal("rename"), entity: ref, name });

/** Whether a log that uses the new name could mean another entity. A title is compared within its lead artist. */
function isTaken(graph: Graph, { entity: target, name }: Rename): boolean {
  const entity = resolve(graph, target);
  const [lead] = entity === undefined ? [] : graph.performers(entity);
  const namesakes = lead === undefined ? spelled(graph, target.kind, name) : tracksTitled(graph, lead, name);
  return namesakes.some((namesake) => namesake !== entity);
}

/** The names that editors have parted from an entity, by a split or by ending a merge. No rename joins them again. */
function partedNames(rules: RuleSet): Set<string> {
  const merges = rules.of<Merge>("merge").filter((merge) => !mergeStands(rules, merge));
  const splits = rules.of<Split>("split").filter((split) => rules.isActive(split));
  const names = [
    ...merges.map(({ action }) => action.entity.name),
    ...splits.map(({ action }) => action.alias),
  ];
  return new Set(names.map(identityOf));
}

export const rename: RuleKind<Rename, typeof request> = {
  meaning: "Corrects a name.",
  request,
  draft: (asked, { graph }) => ({ ...asked, entity: requireTarget(graph, asked.entity, "entity") }),
  others: () => [],
  describe: ({ entity, name }) => `Rename ${named(entity)} to “${name}”.`,
  toRow: ({ name }) => ({ value: name }),
  fromRow: (row) => ({ entity: row.entity(), name: row.value }),
  steps: {
    amend(action, editing) {
      const entity = resolve(editing.graph, action.entity);
      if (entity === undefined) return;
      if (!wasMergedAway(editing, action.entity)) editing.graph.rename(entity, action.name);
      // The logs may have dropped the old name since.
      editing.graph.addAliases(entity, [unrenamed(editing.rules, action.entity).name, action.name]);
    },
  },
  correction(action, present) {
    const { graph, rules } = present;
    const { entity: target, name } = action;
    const entity = resolve(graph, target);
    // A duplicate's new name belongs to its survivor, but only for as long as the merge stands.
    const isAdrift = standingMerge(rules, target) ? entity === undefined : wasMergedAway(present, target);
    if (isAdrift || isTaken(graph, action) || rules.once(partedNames).has(identityOf(name))) return undefined;
    if (entity === undefined) return { type: "rename", entity: refOf(target), name, isUnique: false };
    const [leadKey] = graph.performers(entity).map((artist) => graph.key(artist));
    return { type: "rename", entity: graph.ref(entity), name, isUnique: true, leadKey };
  },
  holds: (action, entity, ruling) =>
    ruling.graph.name(entity) === action.name || wasMergedAway(ruling, action.entity),
  preview: (action, _, { after }) => ({
    notes: [
      isTaken(after.graph, action) &&
        `Another ${action.entity.kind.toLowerCase()} goes by that name. The two stay apart: merge them if they are one.`,
    ],
  }),
};
