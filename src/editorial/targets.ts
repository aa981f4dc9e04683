import { cached } from "../core/cached.js";
import { findEntity, kindRange } from "../core/entities.js";
import type { Graph, GraphData } from "../graph/graph.js";
import { parseRef, refText, type EntityRef, type Kind } from "../core/kinds.js";
import type { RuleAction, Target } from "./rule.js";

export function refOf({ kind, key }: Target): EntityRef {
  return { kind, key };
}

export function builtOfKind({ entities }: GraphData, kind: Kind): number[] {
  const { start, end } = kindRange(entities, kind);
  return Array.from({ length: end - start }, (_, at) => start + at);
}

/** Entities that this build still knows by one of the target's other keys. */
function underOtherKeys(graph: Graph, { kind, otherKeys }: Target): number[] {
  return otherKeys
    .flatMap(
      (key) =>
        findEntity(graph.data.entities, { kind, key }) ??
        graph.overlay.addedKeys.get(refText({ kind, key })) ??
        [],
    )
    .map((entity) => graph.survivor(entity));
}

/** The entity that a rule names in this build, whether the build is newer or older than the rule. */
export function resolve(graph: Graph, target: Target): number | undefined {
  return graph.find(target) ?? underOtherKeys(graph, target)[0];
}

/** Every part of what the target was when its rule was made. A split, or a rollback past a merge, gives several. */
export function resolveParts(graph: Graph, target: Target): number[] {
  const entity = graph.find(target);
  return [...(entity === undefined ? [] : [entity]), ...underOtherKeys(graph, target)];
}

/** The distinct entities of those targets that the build has, in order. */
export function resolveEach(graph: Graph, targets: readonly Target[]): number[] {
  return [...new Set(targets.flatMap((target) => resolve(graph, target) ?? []))];
}

export function targetOf(graph: Graph, entity: number): Target {
  const otherKeys = (graph.overlay.absorbed.get(entity) ?? []).map((member) => graph.key(member));
  return {
    kind: graph.kind(entity),
    key: graph.key(entity),
    name: graph.name(entity),
    otherKeys,
    aliases: graph.details(entity)?.aliases,
  };
}

/** Every entity that an action names, the one that it is about first. */
export function targetsIn(action: RuleAction): Target[] {
  const others = (): (Target | null)[] => {
    switch (action.type) {
      case "block-pair":
      case "link":
        return [action.parent];
      case "pin":
      case "promote":
        return [action.seed];
      case "merge":
        return [action.into];
      case "genre":
        return [action.genre];
      case "performers":
        return action.artists;
      case "add":
        return [...action.artists, action.genre, ...action.firstPlays.map(({ station }) => station)];
      default:
        return [];
    }
  };
  return [action.entity, ...others().filter((target) => target !== null)];
}

/** Adds the registry's keys for each target to its `otherKeys`, in one pass, since the registry can be huge. */
export function recordOtherKeys(graph: Graph, targets: readonly Target[]): void {
  const byKey = new Map<string, Target[]>();
  for (const target of targets) {
    for (const key of [target.key, ...target.otherKeys]) cached(byKey, key, () => []).push(target);
  }
  const record = (presentKey: string, otherRef: string): void => {
    for (const target of byKey.get(presentKey) ?? []) {
      const { kind, key } = parseRef(otherRef)!;
      if (kind === target.kind && key !== target.key) target.otherKeys.push(key);
    }
  };
  graph.data.registry.forEach(record);
  for (const [ref, entity] of graph.overlay.addedKeys) record(graph.key(entity), ref);
}
