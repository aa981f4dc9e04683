import type { Correction } from "../../core/counts.js";
import { applyRules, correctionsOf } from "../../editorial/apply-rules.js";
import { RuleSet } from "../../editorial/rule-set.js";
import { ruleKind } from "../../editorial/rules/registry.js";
import { emptyGraph, Graph } from "../../graph/graph.js";
import { readRules } from "../../store/editorial.js";
import type { Store } from "../../store/open-store.js";

/** What a build that starts at `now`, in epoch milliseconds, must do for the rules in force. */
export async function readCorrections(store: Store, now: number): Promise<Correction[]> {
  const stored = await readRules(store.database);
  if (!stored.some(({ action }) => "correction" in ruleKind(action))) return [];
  // The active build tells whether a new name is free, and which merges it has made already.
  const { activeBuildId } = await store.state();
  const active = activeBuildId === null ? undefined : await store.readSnapshot(activeBuildId);
  const rules = new RuleSet(stored, now, active ? Date.parse(active.build.correctedAt) : -Infinity);
  return correctionsOf(applyRules(active ? new Graph(active) : emptyGraph(), rules));
}
