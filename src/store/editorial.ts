import { HorotoneError } from "../core/errors.js";
import { RULE_FORMAT, type AuditEntry, type Rule, type RuleAction } from "../editorial/rule.js";
import type { Database } from "./database.js";

type Time = string | null;
type StoredRule = [string, number, string, string, string, string, Time, Time, Time];
type NewEntry = Omit<AuditEntry, "id" | "revision">;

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

/** One statement, so that rules and their audit entries are stored together or not at all. */
async function append(database: Database, rows: { entry: NewEntry; rules: object[] }[]): Promise<void> {
  const entries = rows.map(({ entry, rules }) => ({
    entry: { id: `${entry.ruleId}:${entry.event}`, ...entry },
    rules,
  }));
  await database.write("editorial/append", { entries, formatVersion: RULE_FORMAT });
}

export function writeRules(
  database: Database,
  rules: readonly Rule[],
  event: "create" | "import",
): Promise<void> {
  return append(
    database,
    rules.map((rule) => ({
      entry: { event, ruleId: rule.id, at: rule.createdAt, author: rule.author, reason: rule.reason },
      rules: [{ ...rule, type: rule.action.type, action: JSON.stringify(rule.action) }],
    })),
  );
}

/** Of two editors who undo one rule at the same moment, the first is recorded. */
export function writeUndo(database: Database, undo: Omit<NewEntry, "event">): Promise<void> {
  return append(database, [{ entry: { ...undo, event: "undo" }, rules: [] }]);
}

/** Newest first. */
export function readAudit(
  database: Database,
  page: { limit: number; ruleId?: string | null; before?: Pick<AuditEntry, "id" | "revision"> },
): Promise<AuditEntry[]> {
  const { limit, ruleId = null, before = null } = page;
  return database.read<AuditEntry>("editorial/audit", { limit, ruleId, before });
}
