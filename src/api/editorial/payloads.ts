import { Field, Int, ObjectType } from "type-graphql";
import type { Editor } from "../../app/editorial/changes.js";
import { View } from "../../app/serving/view.js";
import { Refusal } from "../../editorial/fields.js";
import type { Change } from "../../editorial/rule-book.js";
import type { Context } from "../context.js";
import { listCost } from "../cost.js";
import { Entity, entityNode } from "../entities/types.js";
import { UserError } from "../user-error.js";
import { Rule } from "./types.js";

const ENTITIES_SHOWN = 20;

@ObjectType({ simpleResolvers: true, description: "What a change does or, in a preview, would do." })
export class RuleEffect {
  @Field(() => String, { description: "The change, as a sentence." })
  summary!: string;

  @Field(() => [String], {
    description: "Its consequences, as sentences: what else it covers, and when it takes effect.",
  })
  notes!: string[];

  @Field(() => [Entity], {
    complexity: listCost(() => ENTITIES_SHOWN),
    description: `Up to ${ENTITIES_SHOWN} entities as the change leaves them: its subject, then the most played that it blocks or frees.`,
  })
  entities!: Entity[];

  @Field(() => Boolean, {
    description: "Whether all is as it asks already, or another rule keeps it from having any effect.",
  })
  changesNothing!: boolean;

  @Field(() => Int, {
    nullable: true,
    description:
      "For a pin, promotion or link: the item's place, from 1, in the default list that `listSeed` seeds. Null if it is not on that list.",
  })
  place?: number;

  @Field(() => Entity, {
    nullable: true,
    description:
      "The seed of the list that `place` is in. Null for a pin for every list, and for other kinds of rule.",
  })
  listSeed?: Entity;

  @Field(() => [Entity], {
    complexity: listCost(() => ENTITIES_SHOWN),
    description: `Up to ${ENTITIES_SHOWN} other pinned items whose places it changes.`,
  })
  moved!: Entity[];

  @Field(() => Int, { description: "How many entities it newly keeps out of all recommendations." })
  blockedCount!: number;

  @Field(() => Int, { description: "How many entities it frees." })
  unblockedCount!: number;
}

@ObjectType({ simpleResolvers: true, description: "The outcome of making or undoing a rule." })
export class RulePayload {
  @Field(() => Rule, { nullable: true, description: "The stored rule. Null in a preview, and with errors." })
  rule?: Rule;

  @Field(() => Entity, {
    nullable: true,
    description: "The entity that it is about, as the change leaves it. Null with errors, or if it is gone.",
  })
  entity?: Entity | null;

  @Field(() => RuleEffect, { nullable: true, description: "What it does. Null with errors." })
  effect?: RuleEffect;

  @Field(() => [UserError], { description: "Why nothing was changed. Empty on success." })
  userErrors!: UserError[];
}

@ObjectType({ simpleResolvers: true, description: "The outcome of importing rules." })
export class RulesImportPayload {
  @Field(() => Int, { description: "How many rules were stored or, in a preview, would be." })
  ruleCount!: number;

  @Field(() => RuleEffect, { nullable: true, description: "What they do together. Null with errors." })
  effect?: RuleEffect;

  @Field(() => [UserError], {
    description: "The rows at fault, each with its line. If there is any, nothing was stored.",
  })
  userErrors!: UserError[];
}

export async function editorOf(context: Context, preview: boolean): Promise<Editor> {
  const { subject: author } = await context.caller();
  return { build: context.view.build, author, preview };
}

/** Brings this server up to date before a stored change is acknowledged, and shows the change. */
export async function settle(
  context: Context,
  editor: Editor,
  { effect, after }: Change,
): Promise<{ view: View; effect: RuleEffect }> {
  const view = new View(editor.build, after);
  if (!editor.preview) await context.refresh();
  const nodes = (all: number[]): Entity[] =>
    all.slice(0, ENTITIES_SHOWN).map((entity) => entityNode(view, entity));
  const listSeed = effect.listSeed === undefined ? undefined : entityNode(view, effect.listSeed);
  return {
    view,
    effect: { ...effect, entities: nodes(effect.entities), moved: nodes(effect.moved), listSeed },
  };
}

/** Runs a change to one rule. `pathOf` gives the argument that holds a field of the request. */
export async function rulePayload(
  context: Context,
  preview: boolean,
  run: (editor: Editor) => Promise<Change>,
  pathOf: (field: readonly string[]) => string[] = (field) =>
    field.map((step) => (step === "entity" ? "id" : step)),
): Promise<RulePayload> {
  const editor = await editorOf(context, preview);
  try {
    const change = await run(editor);
    const { view, effect } = await settle(context, editor, change);
    const rule = new Rule(change.rules[0], view);
    return { rule: preview ? undefined : rule, entity: rule.entity, effect, userErrors: [] };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return { userErrors: [{ code: error.problem, field: pathOf(error.field), message: error.message }] };
  }
}
