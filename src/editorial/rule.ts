import type { EntityDetails } from "../core/entities.js";
import type { EntityRef } from "../core/kinds.js";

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

/** Plays of a new track or artist on one live station or artist station. */
export interface FirstPlays {
  station: Target;
  plays: number;
}

export type RuleAction =
  | { type: "block"; entity: Target }
  | { type: "block-pair"; entity: Target; parent: Target }
  /** `strength` is the share of the parent's links that the new one outranks. */
  | { type: "link"; entity: Target; parent: Target; strength: number }
  | { type: "pin"; entity: Target; seed: Target | null; position: number }
  | { type: "promote"; entity: Target; seed: Target | null; boost: number }
  | { type: "merge"; entity: Target; into: Target }
  | { type: "split"; entity: Target; alias: string }
  | { type: "rename"; entity: Target; name: string }
  /** `previous` lets an undo take effect in a build that was made with the correction. */
  | { type: "genre"; entity: Target; genre: Target | null; previous: Target | null }
  | { type: "performers"; entity: Target; artists: Target[]; previous: Target[] }
  | {
      type: "add";
      entity: Target;
      /** A track's performers, or the artists that a new artist sounds like. */
      artists: Target[];
      genre: Target | null;
      firstPlays: FirstPlays[];
      details: EntityDetails;
      /** Whether a build's entity of the same name, and lead artist, is this one whatever its key. */
      matchByName: boolean;
    };
export type RuleType = RuleAction["type"];
export type ActionOf<Type extends RuleType> = Extract<RuleAction, { type: Type }>;

/** One editorial decision. Times are ISO 8601 in UTC. */
export interface Rule {
  id: string;
  /** The editorial revision that it made, which orders rules. A later rule wins. */
  revision: number;
  action: RuleAction;
  author: string;
  reason: string;
  createdAt: string;
  startsAt: string | null;
  expiresAt: string | null;
  undoneAt: string | null;
}

export type RuleStatus = "scheduled" | "active" | "expired" | "undone";

/** `now` is in epoch milliseconds. */
export function ruleStatus(rule: Rule, now: number): RuleStatus {
  if (rule.undoneAt !== null) return "undone";
  if (rule.expiresAt !== null && Date.parse(rule.expiresAt) <= now) return "expired";
  return rule.startsAt !== null && Date.parse(rule.startsAt) > now ? "scheduled" : "active";
}

/** Whether a rule is in force or will be. */
export function isStanding(rule: Rule, now: number): boolean {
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
