import { blockedOnlyIn } from "../graph/blocks.js";
import { counted } from "../text/numbers.js";
import type { Ruling } from "./rule-set.js";
import { isStanding, type Rule } from "./rule.js";
import type { Delta, Forecast } from "./rules/kind.js";
import { describeAction, ruleKind, type RuleAction } from "./rules/registry.js";
import { resolve } from "./targets.js";

/** What a change does, found by comparing the graph before it with the graph after it. Entities are of the latter. */
export interface Effect extends Pick<Forecast, "place" | "listSeed"> {
  summary: string;
  /** Consequences that the editor may not expect. */
  notes: string[];
  changesNothing: boolean;
  /** Those that it names, then those that it blocks or frees. */
  entities: number[];
  moved: number[];
  blockedCount: number;
  unblockedCount: number;
}

/** Whether all is as an action asks. Nothing can be asked of an entity that the build lacks. */
export function holds(ruling: Ruling, action: RuleAction): boolean | undefined {
  const entity = resolve(ruling.graph, action.entity);
  return entity === undefined ? undefined : ruleKind(action).holds(action, entity, ruling);
}

function compare(
  delta: Delta,
  summary: string,
  rules: readonly Rule[],
  { notes, isIdle = false, ...forecast }: Forecast,
): Effect {
  const [before, after] = [delta.before.graph, delta.after.graph];
  const blocked = blockedOnlyIn(after, before);
  const freed = blockedOnlyIn(before, after).map((entity) => after.counterpart(before, entity)!);
  const trackNote = (entities: number[], fate: string): string | false => {
    const count = entities.filter((entity) => after.kind(entity) === "Track").length;
    return count > 0 && `${counted(count, "track")} ${fate}.`;
  };
  const subjects = rules.flatMap(({ action }) => resolve(after, action.entity) ?? []);
  const touched = [...blocked, ...freed].sort((a, b) => after.plays(b) - after.plays(a) || a - b);
  return {
    summary,
    notes: [
      trackNote(blocked, "will no longer be recommended"),
      trackNote(freed, "can be recommended again"),
      ...notes,
      isIdle && "As things stand, this changes nothing.",
    ].filter((note) => typeof note === "string"),
    changesNothing: isIdle,
    entities: [...new Set([...subjects, ...touched])],
    place: forecast.place,
    listSeed: forecast.listSeed,
    moved: forecast.moved ?? [],
    blockedCount: blocked.length,
    unblockedCount: freed.length,
  };
}

function forecastOf(preview: "preview" | "previewUndo", delta: Delta, action: RuleAction): Forecast {
  const entity = resolve(delta.after.graph, action.entity);
  return (
    (entity === undefined ? undefined : ruleKind(action)[preview]?.(action, entity, delta)) ?? { notes: [] }
  );
}

export function effectOfCreating(delta: Delta, rule: Rule): Effect {
  const { action, startsAt, expiresAt } = rule;
  const forecast = forecastOf("preview", delta, action);
  return compare(delta, describeAction(action), [rule], {
    ...forecast,
    notes: [
      ...forecast.notes,
      startsAt && `It starts at ${startsAt}.`,
      expiresAt && `It expires at ${expiresAt}.`,
    ],
    isIdle: forecast.isIdle || holds(delta.before, action),
  });
}

export function effectOfRepeating(delta: Delta, rule: Rule): Effect {
  const notes = ["This very rule is there already, so nothing is added."];
  return { ...effectOfCreating(delta, rule), notes, changesNothing: true };
}

export function effectOfUndoing(delta: Delta, rule: Rule): Effect {
  const { action } = rule;
  // Ending a correction changes the next build, even where this one stays as it is.
  const isKept =
    !ruleKind(action).correction && delta.before.rules.isActive(rule) && holds(delta.after, action);
  const forecast = forecastOf("previewUndo", delta, action);
  const isIdle = forecast.isIdle || isKept || !isStanding(rule, delta.before.rules.now);
  return compare(delta, `Undo: ${describeAction(action)}`, [rule], { ...forecast, isIdle });
}

export function effectOfImporting(delta: Delta, rules: readonly Rule[], skipped: number): Effect {
  const notes = [skipped > 0 && `Skipped ${counted(skipped, "row")} whose rule is there already.`];
  return compare(delta, `Import ${counted(rules.length, "rule")}.`, rules, {
    notes,
    isIdle: rules.length === 0,
  });
}
