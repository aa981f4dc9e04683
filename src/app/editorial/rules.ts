import type { Correction } from "../../core/counts.js";
import type { Graph } from "../../graph/graph.js";
import type { Overlay } from "../../graph/overlay.js";
import type { AuditEntry, Rule } from "../../editorial/rule.js";
import { applyRules, nextChange, type RuleBase } from "../../editorial/apply-rules.js";
import { correctionsOf } from "../../editorial/corrections.js";
import { resolveParts, targetsIn } from "../../editorial/targets.js";
import { readAudit, readRules } from "../../store/editorial.js";
import type { Store } from "../../store/open-store.js";

/** The rules in force at `now`, resolved against one build, and when a rule next starts or expires. In epoch milliseconds. */
export async function readOverlay(
  store: Store,
  snapshot: RuleBase,
  now: number,
): Promise<{ overlay: Overlay; validUntil: number | null }> {
  const rules = await readRules(store.database);
  return { overlay: applyRules(snapshot, rules, now).overlay, validUntil: nextChange(rules, now) };
}

/** The merges, splits, genres and performers that a build starting at `now` must apply. */
export async function readCorrections(store: Store, now: number): Promise<Correction[]> {
  return correctionsOf(await readRules(store.database), now);
}

/** Every rule ever made, oldest first. */
export function listRules(store: Store): Promise<Rule[]> {
  return readRules(store.database);
}

/** A page of the audit trail, newest first. */
export function listAudit(store: Store, page: Parameters<typeof readAudit>[1]): Promise<AuditEntry[]> {
  return readAudit(store.database, page);
}

/** Whether a rule names the entity or, for a track, blocks one of its performers. */
export function concerns(graph: Graph, { action }: Rule, entity: number): boolean {
  const named = targetsIn(action).flatMap((target) => resolveParts(graph, target));
  return (
    named.includes(entity) ||
    (action.type === "block" && graph.performers(entity).some((artist) => named.includes(artist)))
  );
}
