import type { z } from "zod";
import type { Correction } from "../../core/counts.js";
import type { EntityRef } from "../../core/kinds.js";
import type { GraphEditor } from "../../graph/editor.js";
import type { Recommender } from "../../ranking/recommender.js";
import type { Ruling } from "../rule-set.js";
import type { Rule, Target } from "../rule.js";

/** One row of a CSV file of rules. Each function throws a `Refusal` if its cells are at fault. */
export interface RowCells {
  /** The entity that the `kind`, `key` and `name` columns name. */
  entity(): EntityRef;
  /** Those three columns as they stand, for an entity that need not exist. */
  newEntity(): Partial<Pick<Target, "kind" | "key" | "name">>;
  /** The entity that the `other_` columns name. */
  other(options?: { optional?: boolean }): EntityRef | undefined;
  value: string | undefined;
  number(): number | undefined;
  json(): unknown;
}

/** The rules and the graph without a change and with it, and the model that ranks a list by default. */
export interface Delta {
  before: Ruling;
  after: Ruling;
  recommender: Recommender;
}

/** What a preview says of one rule. Entities are those of the graph after the change. */
export interface Forecast {
  /** Consequences that the editor may not expect. Any that is not a string is left out. */
  notes: (string | false | null | undefined)[];
  /** Another rule, or the data, keeps it from having any effect. */
  isIdle?: boolean;
  place?: number;
  listSeed?: number;
  moved?: number[];
}

/** Changes a graph. A rule whose entities the build lacks does nothing. */
type Step<Action> = (action: Action, editing: Ruling<GraphEditor>, rule: Rule<Action>) => void;

/** All that is particular to one kind of rule. `Action` is what is stored, so a change to it raises `RULE_FORMAT`. */
export interface RuleKind<Action, Request extends z.ZodObject> {
  /** What such a rule does, for the API's documentation. */
  meaning: string;
  /** What an editor sends. */
  request: Request;
  /** Looks up the entities of a request. Throws a `Refusal` if it makes no sense here. */
  draft(request: z.output<Request>, present: Ruling): Action;
  /** Throws a `Refusal` if a new rule conflicts with what is there. A repeat of a standing rule is not asked. */
  check?(action: Action, present: Ruling, request: z.output<Request>): void;
  /** Throws a `Refusal` if other rules depend on this one. */
  checkUndo?(action: Action, present: Ruling): void;
  /** The entities that it names besides its own. */
  others(action: Action): (Target | null)[];
  /** One sentence, with the names that the entities had when the rule was made. */
  describe(action: Action): string;
  toRow(action: Action): { other?: Target | null; value?: string | number };
  fromRow(row: RowCells): Partial<Record<keyof z.input<Request>, unknown>>;

  /** Its effect, in up to three steps. All rules take one step, oldest first, before any takes the next. */
  steps: { addEntities?: Step<Action>; mergeEntities?: Step<Action>; amend?: Step<Action> };
  /** What the next build must do for it. `present` has the active build, which may lack the entity. */
  correction?(action: Action, present: Ruling, rule: Rule<Action>): Correction | undefined;
  /** The action that takes its correction back out of a build that was made with it. */
  reverse?(action: Action): Action;

  /** Whether all is as the rule asks. `entity` is the one that it is about, here and below. */
  holds(action: Action, entity: number, ruling: Ruling): boolean;
  preview(action: Action, entity: number, delta: Delta): Forecast;
  previewUndo?(action: Action, entity: number, delta: Delta): Forecast;
}
