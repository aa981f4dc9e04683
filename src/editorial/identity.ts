import { cached } from "../core/cached.js";
import { PART_NOTE } from "../core/entities.js";
import { parseRef, type EntityRef } from "../core/kinds.js";
import type { Graph } from "../graph/graph.js";
import { spelled } from "../graph/lookup.js";
import type { RuleSet, Ruling } from "./rule-set.js";
import type { Rule, Target } from "./rule.js";
import type { Merge } from "./rules/merge.js";
import type { Rename } from "./rules/rename.js";
import type { Split } from "./rules/split.js";
import { resolve, resolveParts } from "./targets.js";

/* Merges and splits change what an entity is. This file says what that means for the rules made before them. */

/** The renames of the target itself, whatever their status. Those of an entity that it was merged into do not count. */
function renamesOf(rules: RuleSet, target: Target): Rule<Rename>[] {
  return rules.of<Rename>("rename", target).filter(({ action }) => action.entity.key === target.key);
}

/** The target under a name that no rename gave it. A rename brings its own name, for as long as it holds. */
export function unrenamed(rules: RuleSet, target: Target): Target {
  let { name } = target;
  for (const { action } of renamesOf(rules, target).reverse())
    if (action.name === name) name = action.entity.name;
  return { ...target, name };
}

/** Whether splitting `alias` off the survivor brings back the duplicate of a merge: it is the duplicate's name. */
export function reverses(rules: RuleSet, alias: string, { entity }: Merge): boolean {
  return alias === entity.name || renamesOf(rules, entity).some(({ action }) => action.entity.name === alias);
}

/** Whether a merge is in force, and no later split has reversed it. */
export function mergeStands(rules: RuleSet, merge: Rule<Merge>): boolean {
  const reversesIt = (split: Rule<Split>): boolean =>
    rules.isActive(split) &&
    split.revision > merge.revision &&
    reverses(rules, split.action.alias, merge.action);
  return rules.isActive(merge) && !rules.of<Split>("split", merge.action.entity).some(reversesIt);
}

/** The merge by which the next build will make the target part of another entity, if any. */
export function standingMerge(rules: RuleSet, target: Target): Merge | undefined {
  return rules.of<Merge>("merge", target).find((merge) => mergeStands(rules, merge))?.action;
}

/** What an entity was merged into, directly or by way of others, by the merges that count. */
export function survivorsOf(
  rules: RuleSet,
  ref: EntityRef,
  counts: (merge: Rule<Merge>) => boolean,
): Target[] {
  const merges = new Set(rules.of<Merge>("merge", ref).filter(counts));
  for (const { action } of merges)
    for (const next of rules.of<Merge>("merge", action.into).filter(counts)) merges.add(next);
  return [...merges].map(({ action }) => action.into);
}

/** Whether the target is a part that was split off, and this build has it back inside the whole. */
export function wasRejoined({ graph, rules }: Ruling, target: Target): boolean {
  const entity = resolve(graph, target);
  const madeIt = ({ action: { entity: whole, alias } }: Rule<Split>): boolean =>
    [target.name, ...(target.aliases ?? [])].includes(alias) &&
    ![whole.key, ...whole.otherKeys].includes(target.key) &&
    !target.otherKeys.includes(whole.key) &&
    resolve(graph, whole) === entity;
  return entity !== undefined && graph.key(entity) !== target.key && rules.of<Split>("split").some(madeIt);
}

/** Whether editors have made the target part of another entity, whose own facts its corrections must not change. */
export function wasMergedAway(ruling: Ruling, target: Target): boolean {
  const { graph, rules } = ruling;
  const entity = resolve(graph, target);
  if (entity === undefined || graph.key(entity) === target.key) return false;
  const tookIt = (merge: Rule<Merge>): boolean =>
    (mergeStands(rules, merge) || rules.isInBuild(merge)) && resolve(graph, merge.action.into) === entity;
  return rules.of<Merge>("merge", target).some(tookIt) || wasRejoined(ruling, target);
}

/** The oldest correction to a fact of the target that went into this build. It alone knows what the catalogue said. */
export function builtCorrection<Action extends { type: string; entity: Target }>(
  ruling: Ruling,
  type: Action["type"],
  target: Target,
): Action | undefined {
  const { graph, rules } = ruling;
  const entity = resolve(graph, target);
  const isIt = ({ action }: Rule<Action>): boolean =>
    resolve(graph, action.entity) === entity && !wasMergedAway(ruling, action.entity);
  return rules.inBuild<Action>(type).find(isIt)?.action;
}

/** The entity that a split has made in this build. Ingest names it by its alias, and a track keeps its artists. */
function splitPart(graph: Graph, whole: number, alias: string): number | undefined {
  const { asBuilt } = graph;
  const candidates =
    graph.kind(whole) === "Track"
      ? graph.performers(whole).flatMap((artist) => graph.tracksBy(artist))
      : spelled(asBuilt, "Artist", alias);
  return candidates.find(
    (entity) => entity !== whole && !graph.isProvisional(entity) && asBuilt.name(entity) === alias,
  );
}

/** By an entity of the build, the registry's notes of those that hold part of what it once was. */
function partNotes(build: Graph): Map<number | undefined, { note: string; part: EntityRef }[]> {
  const notes = new Map<number | undefined, { note: string; part: EntityRef }[]>();
  for (const [ref, key] of build.data.registry) {
    if (!ref.startsWith(PART_NOTE, ref.indexOf(":") + 1)) continue;
    const { kind, key: note } = parseRef(ref)!;
    const part = parseRef(note.slice(PART_NOTE.length, note.indexOf("\t")))!;
    cached(notes, build.find({ kind, key }), () => []).push({ note, part });
  }
  return notes;
}

/** What builds have parted from the target since its rule was made. A later rule has the note among its keys. */
function partedSince(graph: Graph, target: Target): number[] {
  const whole = graph.asBuilt.find(target);
  const notes = whole === undefined ? [] : (graph.asBuilt.once(partNotes).get(whole) ?? []);
  return notes.flatMap(({ note, part }) => (target.otherKeys.includes(note) ? [] : (graph.find(part) ?? [])));
}

/** Every entity of this build that holds some of what the target was when its rule was made. */
export function holders({ graph, rules }: Ruling, target: Target): number[] {
  const found = resolveParts(graph, target);
  const isMissing = found.length === 0;
  found.push(...partedSince(graph, target));
  // A build that lacks the target may have what it was merged into.
  for (const survivor of isMissing ? survivorsOf(rules, target, (merge) => mergeStands(rules, merge)) : [])
    found.push(...resolveParts(graph, survivor));
  // Undone splits count too, since a build may have been made with one.
  for (const { action } of rules.of<Split>("split")) {
    const { alias, entity } = action;
    const concernsIt =
      entity.kind === target.kind && (isMissing ? alias === target.name : target.aliases?.includes(alias));
    const whole = concernsIt ? resolve(graph, entity) : undefined;
    if (whole === undefined) continue;
    const part = splitPart(graph, whole, alias);
    if (part !== undefined && found.includes(whole)) found.push(graph.survivor(part));
    // The target is a part, and this build is from before its split.
    if (part === undefined && isMissing && graph.spellings(whole).includes(alias)) found.push(whole);
  }
  return found;
}
