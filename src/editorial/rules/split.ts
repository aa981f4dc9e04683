import { z } from "zod";
import { name, ref, Refusal } from "../fields.js";
import { mergeStands, reverses } from "../identity.js";
import type { Ruling } from "../rule-set.js";
import type { Target } from "../rule.js";
import { named, RECOMMENDED_KINDS, refOf, requireTarget, resolve } from "../targets.js";
import type { RuleKind } from "./kind.js";
import type { Merge } from "./merge.js";

export type Split = { type: "split"; entity: Target; alias: string };

const request = z.object({ type: z.literal("split"), entity: ref, alias: name });

/** The spellings that the logs gave an entity and those merged into it, but for the name that the build shows. */
function loggedAliases({ graph }: Ruling, entity: number): string[] {
  const spellings = graph.builtMembers(entity).flatMap((member) => graph.asBuilt.spellings(member));
  return graph.isProvisional(entity) ? spellings : [...new Set(spellings)].slice(1);
}

/** The standing merges into an entity that splitting off `alias` would reverse. */
function mergesReversed({ graph, rules }: Ruling, entity: number, alias: string): Merge[] {
  return rules
    .of<Merge>("merge")
    .filter((merge) => reverses(rules, alias, merge.action) && mergeStands(rules, merge))
    .map(({ action }) => action)
    .filter(({ into }) => resolve(graph, into) === entity);
}

export const split: RuleKind<Split, typeof request> = {
  meaning: "Makes one spelling an entity of its own.",
  request,
  draft(asked, { graph }) {
    const entity = requireTarget(graph, asked.entity, "entity", RECOMMENDED_KINDS);
    const alias = entity.aliases?.find((spelling) => spelling.normalize() === asked.alias.normalize());
    return { ...asked, entity, alias: alias ?? asked.alias };
  },
  check({ entity: target, alias }, present) {
    const entity = resolve(present.graph, target)!;
    const aliases = loggedAliases(present, entity);
    if (aliases.includes(alias) || mergesReversed(present, entity, alias).length > 0) return;
    const choice = aliases.length > 0 ? `Choose from ${JSON.stringify(aliases)}.` : "It has no other.";
    throw new Refusal(
      "NOT_FOUND",
      ["alias"],
      `The logs do not spell “${target.name}” as “${alias}”. ${choice}`,
    );
  },
  others: () => [],
  describe: ({ entity, alias }) => `Split “${alias}” from ${named(entity)}.`,
  toRow: ({ alias }) => ({ value: alias }),
  fromRow: (row) => ({ entity: row.entity(), alias: row.value }),
  // Only a build can count a spelling's plays apart. A split that reverses a merge acts through `mergeStands`.
  steps: {},
  correction: ({ entity, alias }) => ({ type: "split", entity: refOf(entity), alias }),
  holds({ entity: target, alias }, entity, ruling) {
    const { rules } = ruling;
    const isWaiting = rules
      .of<Split>("split", target)
      .some((rule) => rule.action.alias === alias && rules.isActive(rule) && !rules.isInBuild(rule));
    const isApart = !loggedAliases(ruling, entity).includes(alias);
    return (isWaiting || isApart) && mergesReversed(ruling, entity, alias).length === 0;
  },
  preview({ entity: target, alias }, entity, { before, after }) {
    const [merge] = mergesReversed(before, resolve(before.graph, target)!, alias);
    const isAtOnce = merge && resolve(after.graph, merge.entity) !== entity;
    const notes = [
      merge &&
        `This reverses the merge of ${named(merge.entity)}, which returns with its id and its other spellings.`,
      !isAtOnce &&
        "A split takes effect in the next build, which counts that spelling's plays apart. Nothing changes until then.",
    ];
    return { notes };
  },
  previewUndo: () => ({ notes: ["If a build has made the split, the next build joins them again."] }),
};
