import type { z } from "zod";
import type { Target } from "../rule.js";
import { add } from "./add.js";
import { blockPair } from "./block-pair.js";
import { block } from "./block.js";
import { genre } from "./genre.js";
import type { RuleKind } from "./kind.js";
import { link } from "./link.js";
import { merge } from "./merge.js";
import { performers } from "./performers.js";
import { pin } from "./pin.js";
import { promote } from "./promote.js";
import { rename } from "./rename.js";
import { split } from "./split.js";

/** Every kind of rule, by the `type` of its action. The API and the console do not compile without a case for each. */
export const RULE_KINDS = {
  block,
  "block-pair": blockPair,
  link,
  pin,
  promote,
  merge,
  split,
  rename,
  genre,
  performers,
  add,
};

export type RuleType = keyof typeof RULE_KINDS;
export type RuleAction = ReturnType<(typeof RULE_KINDS)[RuleType]["draft"]>;

/** A kind that is listed under the wrong type fails to compile here. */
export function ruleKind({ type }: Pick<RuleAction, "type">): RuleKind<RuleAction, z.ZodObject> {
  const kinds: { [Type in RuleAction["type"]]: { draft(...args: never[]): { type: Type } } } = RULE_KINDS;
  return kinds[type] as unknown as RuleKind<RuleAction, z.ZodObject>;
}

export function describeAction(action: RuleAction): string {
  return ruleKind(action).describe(action);
}

/** Every entity that an action names, the one that it is about first. */
export function targetsIn(action: RuleAction): Target[] {
  return [action.entity, ...ruleKind(action).others(action)].filter((target) => target !== null);
}
