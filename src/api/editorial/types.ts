import { ID, Int } from "type-graphql";
import type { View } from "../../app/serving/view.js";
import {
  ruleStatus,
  type AuditEntry as StoredEntry,
  type Rule as StoredRule,
  type RuleStatus,
} from "../../editorial/rule.js";
import { describeAction, RULE_KINDS, targetsIn, type RuleType } from "../../editorial/rules/registry.js";
import { resolve, resolveEach } from "../../editorial/targets.js";
import { Field, NullableField, ObjectType } from "../decorators.js";
import { describedEnum } from "../described-enum.js";
import { Entity, entityNode } from "../entities/types.js";
import { ConnectionOf, EdgeOf } from "../relay/connection.js";
import { encodeCursor } from "../relay/cursor.js";

/** Rules outlive builds, and so do their cursors. */
export const CURSOR_SCOPE = "editorial";

const MEANINGS = Object.fromEntries(Object.entries(RULE_KINDS).map(([type, { meaning }]) => [type, meaning]));
export const RuleTypeEnum = describedEnum("RuleType", "What a rule does.", MEANINGS);

export const RuleStatusEnum = describedEnum<RuleStatus>("RuleStatus", "Where a rule stands.", {
  scheduled: "It has not started yet.",
  active: "It is in force.",
  expired: "Its expiry has passed.",
  undone: "An editor undid it.",
});

const AuditEventEnum = describedEnum<StoredEntry["event"]>("AuditEvent", "What happened to a rule.", {
  create: "It was made by a mutation.",
  import: "It was imported from a file.",
  undo: "It was undone.",
});

@ObjectType("An editorial decision. Its times are ISO 8601 in UTC.")
export class Rule {
  @Field(ID, "What `ruleUndo` takes.")
  readonly id!: string;

  @Field(String, "The subject of the token that made it.")
  readonly author!: string;

  @Field(String, "Why it was made.")
  readonly reason!: string;

  @Field(String, "When it was made.")
  readonly createdAt!: string;

  @NullableField(String, "When it starts. Null if it started at once.")
  readonly startsAt!: string | null;

  @NullableField(String, "When it expires. Null if it never does.")
  readonly expiresAt!: string | null;

  @NullableField(String, "When it was undone. Null if it was not.")
  readonly undoneAt!: string | null;

  constructor(
    private readonly stored: StoredRule,
    private readonly view: View | undefined,
  ) {
    Object.assign(this, stored);
  }

  @Field(RuleTypeEnum, "What it does.")
  get type(): RuleType {
    return this.stored.action.type;
  }

  @Field(RuleStatusEnum, "Whether it is in force.")
  get status(): RuleStatus {
    return ruleStatus(this.stored, Date.now());
  }

  @Field(String, "What it does, as a sentence.")
  get summary(): string {
    return describeAction(this.stored.action);
  }

  @NullableField(Entity, "The entity that it is about. Null if the active build lacks it.")
  get entity(): Entity | undefined {
    const entity = this.view && resolve(this.view.graph, this.stored.action.entity);
    return entity === undefined ? undefined : entityNode(this.view!, entity);
  }

  @Field([Entity], "The others that it names: a parent, seed, survivor, genre, performers or stations.")
  get others(): Entity[] {
    const { view, stored } = this;
    return view
      ? resolveEach(view.graph, targetsIn(stored.action).slice(1)).map((other) => entityNode(view, other))
      : [];
  }
}

@ObjectType("One line of the audit trail. It never changes.")
class AuditEntry {
  @Field(ID, "Unique among entries.")
  id!: string;

  @Field(String, "When it happened, as ISO 8601 in UTC.")
  at!: string;

  @Field(AuditEventEnum, "What happened.")
  event!: StoredEntry["event"];

  @Field(String, "Who did it.")
  author!: string;

  @Field(String, "The reason that they gave.")
  reason!: string;

  @Field(Rule, "The rule, as it stands today.")
  rule!: Rule;
}

export function cursorOf({ revision, id }: { revision: number; id: string }): string {
  return encodeCursor(CURSOR_SCOPE, { value: revision, key: id });
}

@ObjectType("A rule in a list.")
class RuleEdge extends EdgeOf(Rule, "The rule.") {}

@ObjectType("A page of rules, newest first.")
export class RuleConnection extends ConnectionOf(RuleEdge) {
  @Field(Int, "How many rules match, on all pages.")
  totalCount!: number;
}

@ObjectType("An entry in the audit trail.")
class AuditEdge extends EdgeOf(AuditEntry, "The entry.") {}

@ObjectType("A page of the audit trail, newest first.")
export class AuditConnection extends ConnectionOf(AuditEdge) {}

@ObjectType("The holder of a token.")
export class Viewer {
  @Field(String, "Their name, which is recorded as the author of their changes.")
  subject!: string;

  @Field([String], "Any of `editor`, `service` and `listener`.")
  roles!: string[];
}
