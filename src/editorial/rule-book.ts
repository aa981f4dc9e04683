import { randomUUID } from "node:crypto";
import { cached } from "../core/cached.js";
import { Graph } from "../graph/graph.js";
import { isStanding, ruleStatus, type Rule, type RuleAction, type RuleType } from "./rule.js";
import { applyRules, type RuleBase } from "./apply-rules.js";
import { Drafter } from "./draft.js";
import type { Comparison } from "./effect.js";
import { addProvisional } from "./provisional.js";
import { Refusal, type ActionRequest, type RuleRequest } from "./request.js";
import { requestOfRow, rowOfRule } from "./rules-csv.js";
import { recordOtherKeys, targetsIn } from "./targets.js";

/** Of these, only the newest rule in a slot has any effect. */
const SUPERSEDING: RuleType[] = ["rename", "genre", "performers", "pin"];

/** Rules in one slot are of one type, about one entity and, if they have one, for one seed. */
function slotOf(action: RuleAction | ActionRequest): string {
  const key = "entity" in action ? action.entity.key : action.key;
  return JSON.stringify([action.type, key, "seed" in action ? action.seed?.key : null]);
}

function checkPeriod({ startsAt, expiresAt }: RuleRequest, now: number): void {
  if (expiresAt === undefined) return;
  if (Date.parse(expiresAt) <= now) {
    throw new Refusal("INVALID_INPUT", ["expiresAt"], `The expiry, ${expiresAt}, has passed already.`);
  }
  if (startsAt !== undefined && expiresAt <= startsAt) {
    throw new Refusal(
      "INVALID_INPUT",
      ["expiresAt"],
      `The expiry, ${expiresAt}, is not after the start, ${startsAt}.`,
    );
  }
}

/** The stored rules, and the new ones that one change adds to them. It stores nothing itself. */
export class RuleBook {
  private readonly drafts: Rule[] = [];
  private readonly present: Graph;
  /** A copy of `present` that also gains the entities that drafts add, so that a later row of a file can name them. */
  private readonly graph: Graph;
  private readonly drafter: Drafter;
  /** Standing rules and drafts, by slot. */
  private readonly standing = new Map<string, Rule[]>();

  constructor(
    private readonly base: RuleBase,
    private readonly stored: readonly Rule[],
    private readonly now: number,
  ) {
    const inForce = stored.filter((rule) => ruleStatus(rule, now) === "active").map(({ action }) => action);
    this.present = applyRules(base, stored, now);
    const { overlay } = this.present;
    this.graph = new Graph(base, {
      ...overlay,
      provisional: [...overlay.provisional],
      addedKeys: new Map(overlay.addedKeys),
      details: new Map(overlay.details),
    });
    this.drafter = new Drafter(this.graph, inForce);
    for (const rule of stored) if (isStanding(rule, now)) this.remember(rule);
  }

  /** Drafts a rule, or throws a `Refusal`. A repeat of a standing rule gives that rule, so a retry adds nothing. */
  add(request: RuleRequest, author: string): { rule: Rule; isNew: boolean } {
    const earlier = this.repeatOf(request);
    if (earlier) return { rule: earlier, isNew: false };
    checkPeriod(request, this.now);
    const rule: Rule = {
      id: randomUUID(),
      revision: (this.stored.at(-1)?.revision ?? 0) + this.drafts.length + 1,
      action: this.drafter.draft(request.action),
      author,
      reason: request.reason,
      createdAt: new Date(this.now).toISOString(),
      startsAt: request.startsAt ?? null,
      expiresAt: request.expiresAt ?? null,
      undoneAt: null,
    };
    // The request may have named its entities by old keys, which the draft has replaced.
    const same = this.repeatOf(requestOfRow(rowOfRule(rule)));
    if (same) return { rule: same, isNew: false };
    addProvisional(this.graph, rule.action);
    this.remember(rule);
    this.drafts.push(rule);
    return { rule, isNew: true };
  }

  /** The drafts, ready to store, and the graph without and with them at the time `at`. Call it once. */
  close(at = this.now): Comparison & { drafts: Rule[] } {
    const { base, stored, drafts } = this;
    recordOtherKeys(
      this.graph,
      drafts.flatMap(({ action }) => targetsIn(action)),
    );
    return {
      drafts,
      before: at === this.now ? this.present : applyRules(base, stored, at),
      after: applyRules(base, [...stored, ...drafts], at),
    };
  }

  private remember(rule: Rule): void {
    cached(this.standing, slotOf(rule.action), () => []).push(rule);
  }

  private repeatOf(request: RuleRequest): Rule | undefined {
    const { action } = request;
    const rules = this.standing.get(slotOf(action)) ?? [];
    const wanted = JSON.stringify(request);
    return rules
      .slice(SUPERSEDING.includes(action.type) ? -1 : 0)
      .find((rule) => JSON.stringify(requestOfRow(rowOfRule(rule))) === wanted);
  }
}
