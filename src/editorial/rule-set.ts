import { cached, Memo } from "../core/cached.js";
import type { EntityRef } from "../core/kinds.js";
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
  private readonly byType = new Map<string, Rule[]>();
  /** The rules of a type by the keys of their entity. Few types are looked up so, and only theirs are filed. */
  private readonly byKey = new Map<string, { filed: number; rules: Map<string, Rule[]> }>();
  private readonly builtByType = new Map<string, readonly Rule<unknown>[]>();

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
    this.all.push(rule);
    cached(this.byType, rule.action.type, () => []).push(rule);
  }

  /** The rules of one type, whatever their status. With `about`, only those made on an entity that had this key. */
  of<Action extends { type: string }>(type: Action["type"], about?: EntityRef): readonly Rule<Action>[] {
    const found = about ? this.about(type, about) : (this.byType.get(type) ?? []);
    return found as Rule<unknown>[] as Rule<Action>[];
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
    const inBuild = (): Rule<unknown>[] => this.of(type).filter((rule) => this.isInBuild(rule));
    return cached(this.builtByType, type, inBuild) as Rule<Action>[];
  }

  /** The next moment at which a rule starts or expires, or Infinity if none will. */
  nextChange(): number {
    return this.all
      .flatMap(({ startsAt, expiresAt, undoneAt }) => (undoneAt === null ? [startsAt, expiresAt] : []))
      .map((time) => (time === null ? this.now : Date.parse(time)))
      .reduce((soonest, time) => (time > this.now && time < soonest ? time : soonest), Infinity);
  }

  private about(type: string, { kind, key }: EntityRef): Rule[] {
    const all = this.byType.get(type) ?? [];
    const index = cached(this.byKey, type, () => ({ filed: 0, rules: new Map() }));
    for (; index.filed < all.length; index.filed++) {
      const rule = all[index.filed];
      for (const each of [rule.action.entity.key, ...rule.action.entity.otherKeys])
        cached(index.rules, each, () => []).push(rule);
    }
    return index.rules.get(key)?.filter(({ action }) => action.entity.kind === kind) ?? [];
  }
}
