import type { Correction } from "../core/counts.js";
import { GraphEditor } from "../graph/editor.js";
import type { Graph } from "../graph/graph.js";
import { holders } from "./identity.js";
import type { RuleSet, Ruling } from "./rule-set.js";
import type { Rule } from "./rule.js";
import { ruleKind, targetsIn } from "./rules/registry.js";
import { resolveParts } from "./targets.js";

const STEPS = ["addEntities", "mergeEntities", "amend"] as const;

/** Takes each step for all of `applied`, in order. */
export function takeSteps(editing: Ruling<GraphEditor>, applied: readonly Rule[]): void {
  for (const step of STEPS) {
    for (const rule of applied) ruleKind(rule.action).steps[step]?.(rule.action, editing, rule);
  }
}

/** An editor of the build that has had the rules in force. The work grows with the rules and not with the build. */
export function editorUnder(build: Graph, rules: RuleSet): Ruling<GraphEditor> {
  // Corrections that went into this build and have since ended are taken back first, the newest first.
  const reversals = rules.all
    .filter((rule) => !rules.isActive(rule) && rules.isInBuild(rule))
    .reverse()
    .flatMap((rule) => {
      const action = ruleKind(rule.action).reverse?.(rule.action);
      return action ? { ...rule, action } : [];
    });
  const editing = { graph: new GraphEditor(build), rules };
  takeSteps(editing, [...reversals, ...rules.all.filter((rule) => rules.isActive(rule))]);
  return editing;
}

/** The build as the rules in force amend it. */
export function applyRules(build: Graph, rules: RuleSet): Ruling {
  return { graph: editorUnder(build, rules).graph.finish(), rules };
}

/** What the rules in force ask of the next build, oldest first. */
export function correctionsOf(present: Ruling): Correction[] {
  const inForce = present.rules.all.filter((rule) => present.rules.isActive(rule));
  return inForce.flatMap((rule) => ruleKind(rule.action).correction?.(rule.action, present, rule) ?? []);
}

/** Whether a rule names the entity or, for a track, blocks one of its performers. */
export function concerns(ruling: Ruling, { action }: Rule, entity: number): boolean {
  const { graph } = ruling;
  if (action.type !== "block")
    return targetsIn(action).some((target) => resolveParts(graph, target).includes(entity));
  return holders(ruling, action.entity).some(
    (holder) => holder === entity || graph.performers(entity).includes(holder),
  );
}
