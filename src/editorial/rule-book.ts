import { randomUUID } from "node:crypto";
import type { Kind } from "../core/kinds.js";
import type { Graph } from "../graph/graph.js";
import type { Recommender } from "../ranking/recommender.js";
import { applyRules, editorUnder, takeSteps } from "./apply-rules.js";
import {
  effectOfCreating,
  effectOfImporting,
  effectOfRepeating,
  effectOfUndoing,
  holds,
  type Effect,
} from "./effect.js";
import { Refusal } from "./fields.js";
import type { RuleRequest } from "./request.js";
import { RuleSet, type Ruling } from "./rule-set.js";
import { isStanding, type Rule, type Target } from "./rule.js";
import { requestOfRow, rowOfRule, type RuleRow } from "./rules-csv.js";
import { ruleKind, targetsIn, type RuleAction } from "./rules/registry.js";
import { recordOtherKeys } from "./targets.js";

/** What a change is checked against. Times are epoch milliseconds. */
export interface Desk {
  build: Graph;
  /** The moment as of which corrections went into the build. */
  correctedAt: number;
  recommender: Recommender;
  author: string;
  now: number;
}

export interface Change {
  /** The rules that it makes, repeats or undoes. */
  rules: Rule[];
  /** False if they are stored as they are already. */
  isNew: boolean;
  effect: Effect;
  /** The build and the rules as the change leaves them. */
  after: Ruling;
}

export interface RowRefusal {
  /** Null where the whole file is at fault. */
  line: number | null;
  refusal: Refusal;
}

function checkPeriod({ startsAt, expiresAt }: RuleRequest, now: number): void {
  if (expiresAt === undefined) return;
  if (Date.parse(expiresAt) <= now)
    throw new Refusal("INVALID_INPUT", ["expiresAt"], `The expiry, ${expiresAt}, has passed already.`);
  if (startsAt !== undefined && expiresAt <= startsAt)
    throw new Refusal(
      "INVALID_INPUT",
      ["expiresAt"],
      `The expiry, ${expiresAt}, is not after the start, ${startsAt}.`,
    );
}

/** A request as text, in which a key that led to one of `targets` is replaced by that target's own. */
function requestText(request: RuleRequest, targets: readonly Target[] = []): string {
  return JSON.stringify(request, function (this: { kind?: Kind }, field, value: unknown) {
    if (field !== "key") return value;
    const meant = targets.find(
      ({ kind, otherKeys }) => kind === this.kind && otherKeys.includes(value as string),
    );
    return meant?.key ?? value;
  });
}

/** The newest standing rule that was made by this very request. With `byOldKeys`, its keys mean what they did then. */
function twinOf(
  { graph, rules }: Ruling,
  request: RuleRequest,
  { byOldKeys = false } = {},
): Rule | undefined {
  const { action } = request;
  const about = "entity" in action ? action.entity : { kind: action.kind, key: action.key ?? "" };
  const isTwin = (rule: Rule): boolean =>
    rule.reason === request.reason &&
    isStanding(rule, rules.now) &&
    requestText(requestOfRow(rowOfRule(rule), graph)) ===
      requestText(request, byOldKeys ? targetsIn(rule.action) : []);
  return rules.of<RuleAction>(action.type, about).findLast(isTwin);
}

/** Works out changes to the stored rules. It stores nothing itself, and throws a `Refusal` for what an editor can fix. */
export class RuleBook {
  constructor(
    private readonly desk: Desk,
    private readonly stored: readonly Rule[],
  ) {}

  /** A repeat gives the standing rule, so that a retry adds nothing, unless a newer rule has overridden that one. */
  create(request: RuleRequest): Change {
    const { now, recommender } = this.desk;
    const start = Math.max(now, Date.parse(request.startsAt ?? "") || now);
    const present = this.under(this.stored, now);
    const before = start === now ? present : this.under(this.stored, start);
    const { rule, isNew } = this.draft(present, request, ({ action }) => holds(before, action) ?? true);
    if (isNew) recordOtherKeys(present.graph, targetsIn(rule.action));
    const after = isNew ? this.under([...this.stored, rule], start) : before;
    const effect = (isNew ? effectOfCreating : effectOfRepeating)({ before, after, recommender }, rule);
    return { rules: [rule], isNew, effect, after };
  }

  undo(id: string): Change {
    const { stored } = this;
    const { now, recommender } = this.desk;
    const rule = stored.find((each) => each.id === id);
    if (!rule) throw new Refusal("NOT_FOUND", ["id"], `No rule has the id ${JSON.stringify(id)}.`);
    if (rule.undoneAt !== null)
      throw new Refusal("CONFLICT", ["id"], `That rule was undone at ${rule.undoneAt}.`);
    const before = this.under(stored, now);
    ruleKind(rule.action).checkUndo?.(rule.action, before);
    const undone = { ...rule, undoneAt: new Date(now).toISOString() };
    const after = this.under(stored.with(stored.indexOf(rule), undone), now);
    return {
      rules: [undone],
      isNew: true,
      effect: effectOfUndoing({ before, after, recommender }, rule),
      after,
    };
  }

  /** Every rule of a file or, if any row is refused, none. A row may name what an earlier row added or renamed. */
  import(rows: readonly { line: number; row: RuleRow }[]): Change | { refusals: RowRefusal[] } {
    const { build, correctedAt, now, recommender } = this.desk;
    const editing = editorUnder(build, new RuleSet(this.stored, now, correctedAt));
    const drafts: Rule[] = [];
    const refusals: RowRefusal[] = [];
    for (const { line, row } of rows) {
      try {
        const { rule, isNew } = this.draft(editing, requestOfRow(row, editing.graph), () => true);
        if (!isNew) continue;
        drafts.push(rule);
        editing.rules.add(rule);
        takeSteps(editing, [rule]);
      } catch (refusal) {
        if (!(refusal instanceof Refusal)) throw refusal;
        refusals.push({ line, refusal });
      }
    }
    if (refusals.length > 0) return { refusals };
    const before = this.under(this.stored, now);
    recordOtherKeys(
      before.graph,
      drafts.flatMap(({ action }) => targetsIn(action)),
    );
    const after = this.under([...this.stored, ...drafts], now);
    const effect = effectOfImporting({ before, after, recommender }, drafts, rows.length - drafts.length);
    return { rules: drafts, isNew: drafts.length > 0, effect, after };
  }

  private under(rules: readonly Rule[], moment: number): Ruling {
    return applyRules(this.desk.build, new RuleSet(rules, moment, this.desk.correctedAt));
  }

  private draft(
    present: Ruling,
    request: RuleRequest,
    stillCounts: (twin: Rule) => boolean,
  ): { rule: Rule; isNew: boolean } {
    const { author, now } = this.desk;
    const kind = ruleKind(request.action);
    const asked = twinOf(present, request);
    if (asked && stillCounts(asked)) return { rule: asked, isNew: false };
    checkPeriod(request, now);
    const rule: Rule = {
      id: randomUUID(),
      revision: (present.rules.all.at(-1)?.revision ?? 0) + 1,
      action: kind.draft(request.action, present),
      author,
      reason: request.reason,
      createdAt: new Date(now).toISOString(),
      startsAt: request.startsAt ?? null,
      expiresAt: request.expiresAt ?? null,
      undoneAt: null,
    };
    // The draft has filled in what the request left out, such as a key, and has replaced old keys.
    const drafted = twinOf(present, requestOfRow(rowOfRule(rule), present.graph));
    if (drafted && stillCounts(drafted)) return { rule: drafted, isNew: false };
    try {
      kind.check?.(rule.action, present, request.action);
      return { rule, isNew: true };
    } catch (refusal) {
      // A merge or split changes where the ids in its own request lead, so that a retry seems to make no sense.
      const first = twinOf(present, request, { byOldKeys: true });
      if (first && stillCounts(first)) return { rule: first, isNew: false };
      throw refusal;
    }
  }
}
