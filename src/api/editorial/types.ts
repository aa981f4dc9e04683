import { Field, ID, Int, ObjectType } from "type-graphql";
import type { View } from "../../app/serving/view.js";
import {
  ruleStatus,
  type AuditEntry as StoredEntry,
  type Rule as StoredRule,
  type RuleStatus,
} from "../../editorial/rule.js";
import { describeAction, RULE_KINDS, targetsIn, type RuleType } from "../../editorial/rules/registry.js";
import { resolve, resolveEach } from "../../editorial/targets.js";
import { describedEnum } from "../described-enum.js";
import { Entity, entityNode } from "../entities/types.js";
import { Getter } from "../getter.js";
import { ConnectionOf } from "../relay/connection.js";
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

@ObjectType({ simpleResolvers: true, description: "An editorial decision. Its times are ISO 8601 in UTC." })
export class Rule {
  @Field(() => ID, { description: "What `ruleUndo` takes." })
  readonly id!: string;

  @Field(() => String, { description: "The subject of the token that made it." })
  readonly author!: string;

  @Field(() => String, { description: "Why it was made." })
  readonly reason!: string;

  @Field(() => String, { description: "When it was made." })
  readonly createdAt!: string;

  @Field(() => String, { nullable: true, description: "When it starts. Null if it started at once." })
  readonly startsAt!: string | null;

  @Field(() => String, { nullable: true, description: "When it expires. Null if it never does." })
  readonly expiresAt!: string | null;

  @Field(() => String, { nullable: true, description: "When it was undone. Null if it was not." })
  readonly undoneAt!: string | null;

  constructor(
    private readonly stored: StoredRule,
    private readonly view: View | undefined,
  ) {
    Object.assign(this, stored);
  }

  @Getter(() => RuleTypeEnum, { description: "What it does." })
  get type(): RuleType {
    return this.stored.action.type;
  }

  @Getter(() => RuleStatusEnum, { description: "Whether it is in force." })
  get status(): RuleStatus {
    return ruleStatus(this.stored, Date.now());
  }

  @Getter(() => String, { description: "What it does, as a sentence." })
  get summary(): string {
    return describeAction(this.stored.action);
  }

  @Getter(() => Entity, {
    nullable: true,
    description: "The entity that it is about. Null if the active build lacks it.",
  })
  get entity(): Entity | undefined {
    const entity = this.view && resolve(this.view.graph, this.stored.action.entity);
    return entity === undefined ? undefined : entityNode(this.view!, entity);
  }

  @Getter(() => [Entity], {
    description: "The others that it names: a parent, seed, survivor, genre, performers or stations.",
  })
  get others(): Entity[] {
    const { view, stored } = this;
    return view
      ? resolveEach(view.graph, targetsIn(stored.action).slice(1)).map((other) => entityNode(view, other))
      : [];
  }
}

@ObjectType({ simpleResolvers: true, description: "One line of the audit trail. It never changes." })
export class AuditEntry {
  @Field(() => ID, { description: "Unique among entries." })
  id!: string;

  @Field(() => String, { description: "When it happened, as ISO 8601 in UTC." })
  at!: string;

  @Field(() => AuditEventEnum, { description: "What happened." })
  event!: StoredEntry["event"];

  @Field(() => String, { description: "Who did it." })
  author!: string;

  @Field(() => String, { description: "The reason that they gave." })
  reason!: string;

  @Field(() => Rule, { description: "The rule, as it stands today." })
  rule!: Rule;
}

export function cursorOf({ revision, id }: { revision: number; id: string }): string {
  return encodeCursor(CURSOR_SCOPE, { value: revision, key: id });
}

@ObjectType({ simpleResolvers: true, description: "A rule in a list." })
export class RuleEdge {
  @Field(() => String, { description: "Pass it as `after` to continue from here." })
  cursor!: string;

  @Field(() => Rule, { description: "The rule." })
  node!: Rule;
}

@ObjectType({ simpleResolvers: true, description: "A page of rules, newest first." })
export class RuleConnection extends ConnectionOf(RuleEdge) {
  @Field(() => Int, { description: "How many rules match, on all pages." })
  totalCount!: number;
}

@ObjectType({ simpleResolvers: true, description: "An entry in the audit trail." })
export class AuditEdge {
  @Field(() => String, { description: "Pass it as `after` to continue from here." })
  cursor!: string;

  @Field(() => AuditEntry, { description: "The entry." })
  node!: AuditEntry;
}

@ObjectType({ simpleResolvers: true, description: "A page of the audit trail, newest first." })
export class AuditConnection extends ConnectionOf(AuditEdge) {}

@ObjectType({ simpleResolvers: true, description: "The holder of a token." })
export class Viewer {
  @Field(() => String, { description: "Their name, which is recorded as the author of their changes." })
  subject!: string;

  @Field(() => [String], { description: "Any of `editor`, `service` and `listener`." })
  roles!: string[];
}
