import { HorotoneError } from "../core/errors.js";
import { RULE_FORMAT, type AuditEntry, type Rule } from "../editorial/rule.js";
import type { RuleAction } from "../editorial/rules/registry.js";
import type { Database } from "./database.js";

type Time = string | null;
type StoredRule = [string, number, string, string, string, string, Time, Time, Time];

/** Every rule ever made, oldest first. */
export async function readRules(database: Database): Promise<Rule[]> {
  const [{ formatVersion, rules }] = await database.read<{ formatVersion: number; rules: StoredRule[] }>(
    "editorial/rules",
  );
  if (formatVersion > RULE_FORMAT) {
    const problem = `The editorial rules are in format ${formatVersion}, and this version reads up to ${RULE_FORMAT}. Upgrade Horotone.`;
    throw new HorotoneError("FORMAT_TOO_NEW", problem);
  }
  return rules.map(([id, revision, action, author, reason, createdAt, startsAt, expiresAt, undoneAt]) => ({
    id,
    revision,
    action: JSON.parse(action) as RuleAction,
    author,
    reason,
    createdAt,
    startsAt,
    expiresAt,
    undoneAt,
  }));
}

/**
 * Stores new rules, or the undoing of old ones, with their audit entries. It stores nothing, and returns false, if the
 * rules are no longer those in `seen`.
 */
export async function appendChange(
  database: Database,
  seen: readonly Rule[],
  rules: readonly Rule[],
  entry: Omit<AuditEntry, "id" | "revision" | "ruleId" | "reason"> & { reason?: string },
): Promise<boolean> {
  const entries = rules.map((rule) => ({
    entry: { reason: rule.reason, ...entry, id: `${rule.id}:${entry.event}`, ruleId: rule.id },
    rules:
      entry.event === "undo"
        ? []
        : [{ ...rule, type: rule.action.type, action: JSON.stringify(rule.action) }],
  }));
  const changesSeen = seen.length + seen.filter(({ undoneAt }) => undoneAt !== null).length;
  const parameters = { entries, changesSeen, formatVersion: RULE_FORMAT };
  const [{ stored }] = await database.write<{ stored: boolean }>("editorial/append", parameters);
  return stored;
}

/** Newest first. */
export function readAudit(
  database: Database,
  page: { limit: number; ruleId?: string | null; before?: Pick<AuditEntry, "id" | "revision"> },
): Promise<AuditEntry[]> {
  const { limit, ruleId = null, before = null } = page;
  return database.read<AuditEntry>("editorial/audit", { limit, ruleId, before });
}
