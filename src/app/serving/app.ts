import { cachedRead } from "../../core/cached.js";
import { HorotoneError } from "../../core/errors.js";
import type { AuditEntry, Rule } from "../../editorial/rule.js";
import type { BuildDiff } from "../../provenance/diff.js";
import { readAudit, readRules } from "../../store/editorial.js";
import type { Store } from "../../store/open-store.js";
import { compareBuilds, listBuilds, namedBuild, type ListedBuild } from "../build/builds.js";
import { Serving, type ServingLog } from "./serving.js";
import { keptWhileUsed } from "./view.js";

/** What a server does with the store apart from any one view. The API reaches the store only here and through a view. */
export class App {
  readonly serving: Serving;
  /** A diff reads two whole builds, so the last one is kept while an editor pages through it. */
  private readonly lastDiff = keptWhileUsed<BuildDiff>();

  constructor(
    private readonly store: Store,
    log?: ServingLog,
  ) {
    this.serving = new Serving(store, log);
  }

  builds(): Promise<ListedBuild[]> {
    return listBuilds(this.store);
  }

  /** `scope` names the pair of builds, for cursors. */
  async diffBuilds(fromName: string, toName: string): Promise<{ diff: BuildDiff; scope: string }> {
    const [from, to] = await Promise.all([fromName, toName].map((name) => namedBuild(this.store, name)));
    const scope = `${from.id} ${to.id}`;
    return { scope, diff: await cachedRead(this.lastDiff, scope, () => compareBuilds(this.store, from, to)) };
  }

  /** Resolves once this server serves the build. */
  async activateBuild(name: string): Promise<ListedBuild> {
    const record = await namedBuild(this.store, name);
    await this.store.activate(record.id);
    await this.serving.settle();
    return { ...record, active: true };
  }

  /** Gives the ids of the builds that it deleted. */
  async pruneBuilds(keep: number): Promise<string[]> {
    if (keep < 1) throw new HorotoneError("BAD_USER_INPUT", `\`keep\` must be at least 1, got ${keep}.`);
    return this.store.withBuildLock((writer) => writer.prune(keep));
  }

  /** Every rule ever made, oldest first. */
  rules(): Promise<Rule[]> {
    return readRules(this.store.database);
  }

  /** A page of the audit trail, newest first. */
  audit(page: Parameters<typeof readAudit>[1]): Promise<AuditEntry[]> {
    return readAudit(this.store.database, page);
  }
}
