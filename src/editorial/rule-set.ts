import { cached, Memo } from "../core/cached.js";
import { refText, type EntityRef } from "../core/kinds.js";
import type { Graph } from "../graph/graph.js";
import { ruleStatus, type Rule } from "./rule.js";

/** Some rules, and the graph that they give. */
export interface Ruling<Amended extends Graph = Graph> {
  graph: Amended;
  rules: RuleSet;
}

/** Every rule ever made, oldest first, as they stand at one moment beside one build. Times are epoch milliseconds. */
export class RuleSet extends Memo {
  readonly all: Rule[] = [];
  private readonly index = new Map<string, Rule[]>();

  constructor(
    rules: readonly Rule[],
    readonly now: number,
    /** The moment as of which corrections went into the build. */
    private readonly correctedAt: number,
  ) {
    super();
    for (const rule of rules) this.add(rule);
  }

  add(rule: Rule): void {
    const { type, entity } = rule.action;
    this.all.push(rule);
    const refs = [entity.key, ...entity.otherKeys].map((key) => `${type} ${refText({ ...entity, key })}`);
    for (const entry of [type, ...refs]) cached(this.index, entry, () => []).push(rule);
  }

  /** The rules of one type, whatever their status. With `about`, only those made on an entity that had this key. */
  of<Action extends { type: string }>(type: Action["type"], about?: EntityRef): readonly Rule<Action>[] {
    return (this.index.get(about ? `${type} ${refText(about)}` : type) ??
      []) as Rule<unknown>[] as Rule<Action>[];
  }

  isActive(rule: Rule<unknown>): boolean {
    return ruleStatus(rule, this.now) === "active";
  }

  /** Whether it was in force when the build was made. If it is a correction, the build has it whatever became of it. */
  isInBuild(rule: Rule<unknown>): boolean {
    const { correctedAt } = this;
    const existed =
      Date.parse(rule.createdAt) <= correctedAt &&
      (rule.undoneAt === null || Date.parse(rule.undoneAt) >= correctedAt);
    return existed && ruleStatus({ ...rule, undoneAt: null }, correctedAt) === "active";
  }

  /** The rules of one type that are in the build. */
  inBuild<Action extends { type: string }>(type: Action["type"]): readonly Rule<Action>[] {
    const found = cached(this.index, `built ${type}`, () =>
      (this.index.get(type) ?? []).filter((rule) => this.isInBuild(rule)),
    );
    return found as Rule<unknown>[] as Rule<Action>[];
  }

  /** The next moment at which a rule starts or expires, or Infinity if none will. */
  nextChange(): number {
    return this.all
      .flatMap(({ startsAt, expiresAt, undoneAt }) => (undoneAt === null ? [startsAt, expiresAt] : []))
      .map((time) => (time === null ? this.now : Date.parse(time)))
      .reduce((soonest, time) => (time > this.now && time < soonest ? time : soonest), Infinity);
  }
}
