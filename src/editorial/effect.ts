import type { Graph } from "../graph/graph.js";
import { refText, type RefText } from "../core/kinds.js";
import type { Rule, RuleAction } from "./rule.js";
import { counted, describeAction } from "./describe.js";
import { resolve } from "./targets.js";

/** What a change does, found by comparing the graph before it with the graph after it. */
export interface Effect {
  summary: string;
  /** Consequences that the editor may not expect. */
  notes: string[];
  /** Entities of the graph after the change: those that it names, then those that it blocks or frees. */
  entities: number[];
  blockedCount: number;
  unblockedCount: number;
}

export interface Comparison {
  before: Graph;
  after: Graph;
}

/** An undone single shifts the indexes of later ones, so graphs are compared by key. */
function refOf(graph: Graph, entity: number): RefText {
  return refText({ kind: graph.kind(entity), key: graph.key(entity) });
}

/** Entities that `graph` blocks and `other` would recommend, as entities of `graph`. */
function blockedOnlyIn(graph: Graph, other: Graph): number[] {
  const added = new Set(other.overlay.provisional.map(refText));
  return [...graph.overlay.blocked].filter((entity) => {
    if (graph.overlay.mergedInto.has(entity)) return false;
    if (entity < graph.builtCount) return !other.isBlocked(entity);
    const ref = refOf(graph, entity);
    return added.has(ref) && !other.isBlocked(other.overlay.addedKeys.get(ref)!);
  });
}

function compare(
  { before, after }: Comparison,
  summary: string,
  actions: RuleAction[],
  notes: string[],
): Effect {
  const blocked = blockedOnlyIn(after, before);
  const freed = blockedOnlyIn(before, after).flatMap(
    (entity) => after.find({ kind: before.kind(entity), key: before.key(entity) }) ?? [],
  );
  const tracks = (entities: number[]): number =>
    entities.filter((entity) => after.kind(entity) === "Track").length;
  const tallies = [
    ...(tracks(blocked) > 0 ? [`${counted(tracks(blocked), "track")} will no longer be recommended.`] : []),
    ...(tracks(freed) > 0 ? [`${counted(tracks(freed), "track")} can be recommended again.`] : []),
  ];
  const subjects = actions.flatMap((action) => resolve(after, action.entity) ?? []);
  const touched = [...blocked, ...freed].sort((a, b) => after.plays(b) - after.plays(a) || a - b);
  return {
    summary,
    notes: [...tallies, ...notes],
    entities: [...new Set([...subjects, ...touched])],
    blockedCount: blocked.length,
    unblockedCount: freed.length,
  };
}

function noteOnCreating({ before, after }: Comparison, action: RuleAction): string | false {
  const entity = resolve(after, action.entity);
  if (entity === undefined) return false;
  switch (action.type) {
    case "block":
      if (before.isBlocked(entity))
        return "Another rule blocks it already. It stays blocked until both have ended.";
      return !["Artist", "Track"].includes(action.entity.kind) && "Its members can still be recommended.";
    case "block-pair":
      return (
        action.entity.kind === "Artist" &&
        `This covers ${counted(after.tracksBy(entity).length, "track")} too.`
      );
    case "link":
      return (
        before.children(resolve(before, action.parent)!).some((child) => child.entity === entity) &&
        "They are linked already. The rule keeps them linked if a later build does not."
      );
    case "pin":
    case "promote":
      return (
        after.isBlocked(entity, action.seed ? [resolve(after, action.seed)!] : []) &&
        "It is blocked, and a block beats a pin: it stays hidden until the block ends."
      );
    case "merge":
      return "Links, credits and saved ids follow at once. The next build adds up their counts.";
    case "split":
      return "A split takes effect in the next build, which counts that spelling's plays apart. Nothing changes until then.";
    case "genre":
      return before.count < after.count && "That genre is new, and is created.";
    case "add":
      if (after.isBlocked(entity)) return "A block covers it, so it will not be recommended.";
      return after.provisional(entity)
        ? "It is provisional, and can be recommended at once. The first build whose logs have it takes it over."
        : "The catalogue lists it already, with no plays. It is now linked, and can be recommended at once.";
    default:
      return false;
  }
}

function noteOnUndoing({ after }: Comparison, action: RuleAction): string | false {
  const entity = resolve(after, action.entity);
  if (entity === undefined) return false;
  switch (action.type) {
    case "block":
      return after.isBlocked(entity) && "Another rule still blocks it.";
    case "merge":
      return (
        entity === resolve(after, action.into) &&
        "They are one entity in the active build. The next build parts them."
      );
    case "split":
      return "If a build has made the split, the next build joins them again.";
    case "add":
      return !after.provisional(entity) && "The active build has it, so it stays. Block it to keep it out.";
    default:
      return false;
  }
}

export function effectOfCreating(graphs: Comparison, { action, startsAt, expiresAt }: Rule): Effect {
  const notes = [
    noteOnCreating(graphs, action),
    startsAt && `It starts at ${startsAt}.`,
    expiresAt && `It expires at ${expiresAt}.`,
  ];
  return compare(
    graphs,
    describeAction(action),
    [action],
    notes.filter((note) => typeof note === "string"),
  );
}

export function effectOfUndoing(graphs: Comparison, { action }: Rule): Effect {
  const note = noteOnUndoing(graphs, action);
  return compare(graphs, `Undo: ${describeAction(action)}`, [action], note ? [note] : []);
}

export function effectOfImporting(graphs: Comparison, rules: readonly Rule[], skipped: number): Effect {
  const notes = skipped > 0 ? [`Skipped ${counted(skipped, "row")} whose rule is there already.`] : [];
  return compare(
    graphs,
    `Import ${counted(rules.length, "rule")}.`,
    rules.map(({ action }) => action),
    notes,
  );
}
