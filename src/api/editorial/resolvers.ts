import { ArgsType, Authorized, Ctx, ID, Resolver } from "type-graphql";
import { concerns } from "../../editorial/apply-rules.js";
import { isStanding, ruleStatus, type Rule as StoredRule, type RuleStatus } from "../../editorial/rule.js";
import { rulesCsv } from "../../editorial/rules-csv.js";
import type { RuleType } from "../../editorial/rules/registry.js";
import type { Context } from "../context.js";
import { fixedCost, pageCost, STORE_COST } from "../cost.js";
import { Arg, Args, Field, NullableField, Query } from "../decorators.js";
import { requireById } from "../entities/ids.js";
import { PageArgs, pageOf, pageSize } from "../relay/connection.js";
import { decodeCursor } from "../relay/cursor.js";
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
  @Field([RuleStatusEnum], "Only rules that stand like this.", { defaultValue: ["active", "scheduled"] })
  statuses!: RuleStatus[];

  @NullableField(RuleTypeEnum, "Only rules of this type.")
  type?: RuleType | null;

  @NullableField(ID, "Only rules that name this entity or, for a track, block one of its artists.")
  entity?: string | null;
}

@Resolver()
export class EditorialQueries {
  @Query(Viewer, "Whose token this request carries. Fails with UNAUTHENTICATED if it has no valid one.")
  viewer(@Ctx() context: Context): Promise<Viewer> {
    return context.caller();
  }

  @Authorized("editor")
  @Query(RuleConnection, "Editorial rules, newest first. Needs the editor role.", {
    complexity: pageCost(STORE_COST),
  })
  async rules(@Args(RulesArgs) args: RulesArgs, @Ctx() context: Context): Promise<RuleConnection> {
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
  @Query(AuditConnection, "Who changed which rule, when and why, newest first. Needs the editor role.", {
    complexity: pageCost(2 * STORE_COST),
  })
  async auditTrail(
    @Args(PageArgs) args: PageArgs,
    @Arg("rule", ID, "Only the entries of this rule.", { nullable: true })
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
  @Query(String, "The active and scheduled rules, as CSV that `rulesImport` reads. Needs the editor role.", {
    complexity: fixedCost(10 * STORE_COST),
  })
  async rulesCsv(@Ctx() context: Context): Promise<string> {
    return rulesCsv((await context.app.rules()).filter((rule) => isStanding(rule, Date.now())));
  }
}
