import { LRUCache } from "lru-cache";
import type { Snapshot } from "../../core/build.js";
import { Memo } from "../../core/cached.js";
import { HorotoneError } from "../../core/errors.js";
import { applyRules } from "../../editorial/apply-rules.js";
import { RuleSet, type Ruling } from "../../editorial/rule-set.js";
import type { Rule } from "../../editorial/rule.js";
import { Graph } from "../../graph/graph.js";
import { warmIndexes } from "../../graph/warm.js";
import type { ModelName, Recommender } from "../../ranking/recommender.js";
import { createRecommenders } from "../../ranking/recommenders.js";
import { readRules } from "../../store/editorial.js";
import type { Store } from "../../store/open-store.js";

const IDLE_KEPT_MS = 300_000;

/** One build in memory. It owns the caches that no editorial rule can outdate. */
export class LoadedBuild extends Memo {
  readonly graph: Graph;
  readonly recommenders: Partial<Record<ModelName, Recommender>>;

  constructor(
    readonly store: Store,
    readonly snapshot: Snapshot,
  ) {
    super();
    this.graph = new Graph(snapshot);
    this.recommenders = createRecommenders(snapshot);
  }

  get id(): string {
    return this.snapshot.build.id;
  }

  recommender(model: ModelName): Recommender {
    const recommender = this.recommenders[model];
    if (recommender) return recommender;
    throw new HorotoneError("BAD_USER_INPUT", `This build was made without the model ${model}.`);
  }
}

/** One build under one set of editorial rules. Any change gives a new view, whose caches are empty. */
export class View extends Memo implements Ruling {
  readonly snapshot: Snapshot;
  readonly graph: Graph;
  readonly rules: RuleSet;
  /** When a rule next starts or expires, in epoch milliseconds. */
  readonly validUntil: number;

  constructor(
    readonly build: LoadedBuild,
    { graph, rules }: Ruling,
  ) {
    super();
    this.snapshot = build.snapshot;
    this.graph = graph;
    this.rules = rules;
    this.validUntil = rules.nextChange();
  }
}

/** Reads a build and makes its indexes, for a server. */
export async function loadBuild(store: Store, buildId: string): Promise<LoadedBuild> {
  const build = new LoadedBuild(store, await store.readSnapshot(buildId));
  await warmIndexes(build.graph);
  return build;
}

/** A build under the rules in force now. */
export async function readView(build: LoadedBuild): Promise<View> {
  return viewOf(build, await readRules(build.store.database));
}

/** A build under those of `stored` that are in force now. */
export function viewOf(build: LoadedBuild, stored: readonly Rule[]): View {
  const rules = new RuleSet(stored, Date.now(), Date.parse(build.snapshot.build.correctedAt));
  return new View(build, applyRules(build.graph, rules));
}

/** A cache for one large thing that an editor is working with. It lets go once she has stopped. */
export function keptWhileUsed<Value>(): LRUCache<string, Promise<Value>> {
  return new LRUCache({ max: 1, ttl: IDLE_KEPT_MS, ttlAutopurge: true, updateAgeOnGet: true });
}
