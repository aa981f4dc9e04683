import type { BuildRecord } from "../../core/build.js";
import type { Correction } from "../../core/counts.js";
import { applyRules, correctionsOf } from "../../editorial/apply-rules.js";
import { RuleSet } from "../../editorial/rule-set.js";
import type { Rule } from "../../editorial/rule.js";
import { ruleKind } from "../../editorial/rules/registry.js";
import { emptyGraph, Graph } from "../../graph/graph.js";
import { readRules } from "../../store/editorial.js";
import type { Store } from "../../store/open-store.js";
import { snapshotIfWhole } from "./whole-snapshot.js";

function isCorrection({ action }: Rule): boolean {
  return "correction" in ruleKind(action);
}

/** How many corrections have begun or ended between the making of `build` and `now`, in epoch milliseconds. */
export function waitingCorrections(stored: readonly Rule[], build: BuildRecord, now: number): number {
  const rules = new RuleSet(stored.filter(isCorrection), now, Date.parse(build.correctedAt));
  return rules.all.filter((rule) => rules.isActive(rule) !== rules.isInBuild(rule)).length;
}

/** What a build that starts at `now`, in epoch milliseconds, must do for the rules in force. */
export async function readCorrections(store: Store, now: number): Promise<Correction[]> {
  const stored = await readRules(store.database);
  if (!stored.some(isCorrection)) return [];
  // The active build tells whether a new name is free, and which merges it has made already.
  const { activeBuildId } = await store.state();
  const active = activeBuildId === null ? undefined : await snapshotIfWhole(store, activeBuildId);
  const rules = new RuleSet(stored, now, active ? Date.parse(active.build.correctedAt) : -Infinity);
  return correctionsOf(applyRules(active ? new Graph(active) : emptyGraph(), rules));
}
