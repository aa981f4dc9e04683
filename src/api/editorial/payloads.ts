import { Int } from "type-graphql";
import type { Editor } from "../../app/editorial/changes.js";
import { View } from "../../app/serving/view.js";
import { Refusal } from "../../editorial/fields.js";
import type { Change } from "../../editorial/rule-book.js";
import type { Context } from "../context.js";
import { listCost } from "../cost.js";
import { Field, NullableField, ObjectType } from "../decorators.js";
import { Entity, entityNode } from "../entities/types.js";
import { UserError } from "../user-error.js";
import { Rule } from "./types.js";

const ENTITIES_SHOWN = 20;

@ObjectType("What a change does or, in a preview, would do.")
class RuleEffect {
  @Field(String, "The change, as a sentence.")
  summary!: string;

  @Field([String], "Its consequences, as sentences: what else it covers, and when it takes effect.")
  notes!: string[];

  @Field(
    [Entity],
    `Up to ${ENTITIES_SHOWN} entities as the change leaves them: its subject, then the most played that it blocks or frees.`,
    { complexity: listCost(() => ENTITIES_SHOWN) },
  )
  entities!: Entity[];

  @Field(Boolean, "Whether all is as it asks already, or another rule keeps it from having any effect.")
  changesNothing!: boolean;

  @NullableField(
    Int,
    "For a pin, promotion or link: the item's place, from 1, in the default list that `listSeed` seeds. Null if it is not on that list.",
  )
  place?: number;

  @NullableField(
    Entity,
    "The seed of the list that `place` is in. Null for a pin for every list, and for other kinds of rule.",
  )
  listSeed?: Entity;

  @Field([Entity], `Up to ${ENTITIES_SHOWN} other pinned items whose places it changes.`, {
    complexity: listCost(() => ENTITIES_SHOWN),
  })
  moved!: Entity[];

  @Field(Int, "How many entities it newly keeps out of all recommendations.")
  blockedCount!: number;

  @Field(Int, "How many entities it frees.")
  unblockedCount!: number;
}

@ObjectType("The outcome of making or undoing a rule.")
export class RulePayload {
  @NullableField(Rule, "The stored rule. Null in a preview, and with errors.")
  rule?: Rule;

  @NullableField(
    Entity,
    "The entity that it is about, as the change leaves it. Null with errors, or if it is gone.",
  )
  entity?: Entity | null;

  @NullableField(RuleEffect, "What it does. Null with errors.")
  effect?: RuleEffect;

  @Field([UserError], "Why nothing was changed. Empty on success.")
  userErrors!: UserError[];
}

@ObjectType("The outcome of importing rules.")
export class RulesImportPayload {
  @Field(Int, "How many rules were stored or, in a preview, would be.")
  ruleCount!: number;

  @NullableField(RuleEffect, "What they do together. Null with errors.")
  effect?: RuleEffect;

  @Field([UserError], "The rows at fault, each with its line. If there is any, nothing was stored.")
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

/** Gives the argument that holds a field of the request. */
export type PathOf = (field: readonly string[]) => string[];

/** Runs a change to one rule. */
export async function rulePayload(
  context: Context,
  preview: boolean,
  run: (editor: Editor) => Promise<Change>,
  pathOf: PathOf = (field) => field.map((step) => (step === "entity" ? "id" : step)),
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
