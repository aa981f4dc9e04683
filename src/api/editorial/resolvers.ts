import { Arg, Args, ArgsType, Authorized, Ctx, Field, ID, Query, Resolver } from "type-graphql";
import { concerns } from "../../editorial/apply-rules.js";
import { isStanding, ruleStatus, type Rule as StoredRule, type RuleStatus } from "../../editorial/rule.js";
import { rulesCsv } from "../../editorial/rules-csv.js";
import type { RuleType } from "../../editorial/rules/registry.js";
import type { Context } from "../context.js";
import { fixedCost, pageCost, STORE_COST } from "../cost.js";
import { requireById } from "../entities/ids.js";
import { PageArgs, pageOf, pageSize } from "../relay/connection.js";
import { decodeCursor } from "../relay/cursor.js";
import { RuleMutations } from "./mutations.js";
import {
  AuditConnection,
  CURSOR_SCOPE,
  cursorOf,
  Rule,
  RuleConnection,
  RuleStatusEnum,
  RuleTypeEnum,
  Viewer,
} from "./types.js";

@ArgsType()
class RulesArgs extends PageArgs {
  @Field(() => [RuleStatusEnum], {
    defaultValue: ["active", "scheduled"],
    description: "Only rules that stand like this.",
  })
  statuses!: RuleStatus[];

  @Field(() => RuleTypeEnum, { nullable: true, description: "Only rules of this type." })
  type?: RuleType | null;

  @Field(() => ID, {
    nullable: true,
    description: "Only rules that name this entity or, for a track, block one of its artists.",
  })
  entity?: string | null;
}

@Resolver()
class EditorialQueries {
  @Query(() => Viewer, {
    nullable: true,
    description: "Whose token this request carries. Fails with UNAUTHENTICATED if it has no valid one.",
  })
  viewer(@Ctx() context: Context): Promise<Viewer> {
    return context.caller();
  }

  @Authorized("editor")
  @Query(() => RuleConnection, {
    nullable: true,
    complexity: pageCost(STORE_COST),
    description: "Editorial rules, newest first. Needs the editor role.",
  })
  async rules(@Args(() => RulesArgs) args: RulesArgs, @Ctx() context: Context): Promise<RuleConnection> {
    const after = decodeCursor(CURSOR_SCOPE, args.after);
    const entity = args.entity == null ? undefined : requireById(context.view, args.entity, "entity");
    const now = Date.now();
    const matching = (await context.app.rules()).filter(
      (rule) =>
        args.statuses.includes(ruleStatus(rule, now)) &&
        (args.type == null || rule.action.type === args.type) &&
        (entity === undefined || concerns(context.view, rule, entity)),
    );
    const follows = ({ revision, id }: StoredRule): boolean =>
      !after || revision < after.value || (revision === after.value && id < after.key);
    const edges = matching
      .filter(follows)
      .reverse()
      .slice(0, pageSize(args) + 1)
      .map((rule) => ({ cursor: cursorOf(rule), node: new Rule(rule, context.pinnedView) }));
    return { ...pageOf(edges, args), totalCount: matching.length };
  }

  @Authorized("editor")
  @Query(() => AuditConnection, {
    nullable: true,
    complexity: pageCost(2 * STORE_COST),
    description: "Who changed which rule, when and why, newest first. Needs the editor role.",
  })
  async auditTrail(
    @Args(() => PageArgs) args: PageArgs,
    @Arg("rule", () => ID, { nullable: true, description: "Only the entries of this rule." })
    ruleId: string | null | undefined,
    @Ctx() context: Context,
  ): Promise<AuditConnection> {
    const after = decodeCursor(CURSOR_SCOPE, args.after);
    const before = after && { revision: after.value, id: after.key };
    const entries = await context.app.audit({ limit: pageSize(args) + 1, ruleId, before });
    // Read second, so that every entry's rule is among them.
    const rules = new Map((await context.app.rules()).map((rule) => [rule.id, rule]));
    const edges = entries.map((entry) => ({
      cursor: cursorOf(entry),
      node: { ...entry, rule: new Rule(rules.get(entry.ruleId)!, context.pinnedView) },
    }));
    return pageOf(edges, args);
  }

  @Authorized("editor")
  @Query(() => String, {
    nullable: true,
    complexity: fixedCost(10 * STORE_COST),
    description: "The active and scheduled rules, as CSV that `rulesImport` reads. Needs the editor role.",
  })
  async rulesCsv(@Ctx() context: Context): Promise<string> {
    return rulesCsv((await context.app.rules()).filter((rule) => isStanding(rule, Date.now())));
  }
}

export const editorialResolvers = [EditorialQueries, RuleMutations] as const;
