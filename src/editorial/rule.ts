import type { EntityRef } from "../core/kinds.js";
import type { RuleAction } from "./rules/registry.js";

/** The version of a stored rule's layout. */
export const RULE_FORMAT = 1;

/** How a rule names an entity, so that it holds in builds both older and newer than itself. */
export interface Target extends EntityRef {
  /** Its name when the rule was made. */
  name: string;
  /** Keys that redirected to it when the rule was made. An older build knows it by one of these. */
  otherKeys: string[];
  /** Its other spellings when the rule was made. One of them may be split off later. */
  aliases?: string[];
}

/** One editorial decision. Times are ISO 8601 in UTC. */
export interface Rule<Action = RuleAction> {
  id: string;
  /** The editorial revision that it made, which orders rules. A later rule wins. */
  revision: number;
  action: Action;
  author: string;
  reason: string;
  createdAt: string;
  startsAt: string | null;
  expiresAt: string | null;
  undoneAt: string | null;
}

export type RuleStatus = "scheduled" | "active" | "expired" | "undone";

/** `now` is in epoch milliseconds. */
export function ruleStatus(rule: Rule<unknown>, now: number): RuleStatus {
  if (rule.undoneAt !== null) return "undone";
  if (rule.expiresAt !== null && Date.parse(rule.expiresAt) <= now) return "expired";
  return rule.startsAt !== null && Date.parse(rule.startsAt) > now ? "scheduled" : "active";
}

/** Whether a rule is in force or will be. */
export function isStanding(rule: Rule<unknown>, now: number): boolean {
  return ["active", "scheduled"].includes(ruleStatus(rule, now));
}

/** One line of the audit trail. */
export interface AuditEntry {
  id: string;
  /** The editorial revision that this entry made. */
  revision: number;
  at: string;
  event: "create" | "import" | "undo";
  author: string;
  reason: string;
  ruleId: string;
}
