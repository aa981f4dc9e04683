import { Field, Int, ObjectType } from "type-graphql";
import type { Change, Desk } from "../../app/editorial/changes.js";
import type { View } from "../../app/serving/serving.js";
import { Refusal } from "../../editorial/request.js";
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

export async function deskOf(context: Context, preview: boolean): Promise<Desk> {
  const { subject: author } = await context.caller();
  return { store: context.store, snapshot: context.view.snapshot, author, now: Date.now(), preview };
}

/** Brings this server up to date before a stored change is acknowledged, and shows the change. */
export async function settle(
  context: Context,
  desk: Desk,
  { effect, graph }: Change,
): Promise<{ view: View; effect: RuleEffect }> {
  const view = { ...context.view, graph };
  if (!desk.preview) await context.refresh();
  const entities = effect.entities.slice(0, ENTITIES_SHOWN).map((entity) => entityNode(view, entity));
  return { view, effect: { ...effect, entities } };
}

/** Runs a change to one rule. `pathOf` gives the argument that holds a field of the request. */
export async function rulePayload(
  context: Context,
  preview: boolean,
  run: (desk: Desk) => Promise<Change>,
  pathOf: (field: readonly string[]) => string[] = (field) =>
    field.map((step) => (step === "entity" ? "id" : step)),
): Promise<RulePayload> {
  const desk = await deskOf(context, preview);
  try {
    const change = await run(desk);
    const { view, effect } = await settle(context, desk, change);
    const rule = new Rule(change.rules[0], view);
    return { rule: preview ? undefined : rule, entity: rule.entity, effect, userErrors: [] };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return { userErrors: [{ code: error.problem, field: pathOf(error.field), message: error.message }] };
  }
}
