import { hasCode, HorotoneError } from "../../core/errors.js";
import { noProgress } from "../../core/progress.js";
import type { StoreState } from "../../core/store.js";
import { Turns } from "../../core/turns.js";
import type { Store } from "../../store/open-store.js";
import { upgradeBuilds } from "../build/upgrade.js";
import { loadBuild, readView, viewOf, type LoadedBuild, type View } from "./view.js";

/** A quarter of the two seconds within which an editorial change must reach every server. */
const POLL_INTERVAL_MS = 500;
/** Wrong passwords in quick succession would lock the account for its other users. */
const LOGIN_RETRY_MS = 30_000;
/** A build that failed to load is not read again at every poll, and a damaged one takes a tenth of the time at most. */
const RELOAD = { delayMs: 3000, restPerLoad: 10 };

export interface ServingLog {
  info(facts: object, message: string): void;
  error(facts: object, message: string): void;
}

/** Keeps the active build and the editorial rules in memory, and goes on serving them while the store is away. */
export class Serving {
  /** The editorial revision that `loaded` includes. */
  revision = 0;
  /** Why the database could not be read at the last poll. */
  pollFailure: Error | undefined;
  private view: View | undefined;
  private state: StoreState | undefined;
  private loadFailure: { buildId: string; error: Error; retryAt: number } | undefined;
  private loading: Promise<void> | undefined;
  /** Views change one at a time, so that rules read earlier never replace rules read later. */
  private readonly turns = new Turns();
  private timer: NodeJS.Timeout | undefined;
  private stopped = false;

  constructor(
    private readonly store: Store,
    private readonly log?: ServingLog,
  ) {}

  /** Undefined until a build has been loaded. A rule starts and ends by the clock, with no need of the database. */
  get loaded(): View | undefined {
    const { view } = this;
    if (view && Date.now() >= view.validUntil) this.view = viewOf(view.build, view.rules.all);
    return this.view;
  }

  /** The active build and what is wrong with it, if it could not be loaded. */
  get refusal(): { buildId: string; error: Error } | undefined {
    return this.loadFailure?.buildId === this.state?.activeBuildId ? this.loadFailure : undefined;
  }

  /** Loads the active build if it can, and keeps polling either way. */
  async start(): Promise<void> {
    this.store.database.neverPatient = true;
    await this.poll();
    await this.loading;
  }

  stop(): void {
    this.stopped = true;
    clearTimeout(this.timer);
  }

  current(): View {
    const { loaded } = this;
    if (loaded) return loaded;
    throw this.problem();
  }

  /** Why this server has no build to answer from, if it has none. */
  problem(): Error | undefined {
    if (this.view) return undefined;
    const message = this.state?.activeBuildId
      ? "The active build is still loading. Try again shortly."
      : "There is no active build yet. Run `horotone build`.";
    return this.pollFailure ?? this.refusal?.error ?? new HorotoneError("NO_ACTIVE_BUILD", message);
  }

  /** Applies every rule written before this call. A newly activated build starts loading, and is not waited for. */
  refresh(): Promise<void> {
    return this.turns.take(async () => {
      const state = await this.store.state();
      this.state = state;
      this.loadIfNew(state);
      const { loaded } = this;
      if (loaded && state.editorialRevision !== this.revision) await this.serve(loaded.build, state);
    });
  }

  /** Like `refresh`, but waits until the active build is the one being served. */
  async settle(): Promise<void> {
    await this.refresh();
    while (this.loading) {
      await this.loading;
      await this.refresh();
    }
    if (this.refusal) throw this.refusal.error;
  }

  private async poll(): Promise<void> {
    try {
      await this.refresh();
      if (this.pollFailure) this.log?.info({}, "The database answers again");
      this.pollFailure = undefined;
    } catch (error) {
      if (!this.stopped && !this.pollFailure) this.log?.error({ err: error }, "Cannot read the database");
      this.pollFailure = error as Error;
    }
    const delay = hasCode(this.pollFailure, "BAD_CONFIGURATION") ? LOGIN_RETRY_MS : POLL_INTERVAL_MS;
    if (!this.stopped) this.timer = setTimeout(() => void this.poll(), delay).unref();
  }

  private loadIfNew({ activeBuildId: buildId }: StoreState): void {
    if (buildId === null || buildId === this.view?.build.id || this.loading) return;
    if (this.loadFailure?.buildId === buildId && Date.now() < this.loadFailure.retryAt) return;
    this.loading = this.loadActive(buildId).finally(() => (this.loading = undefined));
  }

  private async loadActive(buildId: string): Promise<void> {
    const began = Date.now();
    try {
      await upgradeBuilds(this.store, noProgress, (line) => this.log?.info({}, line));
      await this.load(buildId);
      this.loadFailure = undefined;
    } catch (caught) {
      const error = caught as Error;
      if (!this.stopped && error.message !== this.refusal?.error.message)
        this.log?.error({ buildId, err: error }, "Cannot load the active build");
      const isDamaged = hasCode(error, "BUILD_DAMAGED");
      const restMs = isDamaged ? RELOAD.restPerLoad * (Date.now() - began) : 0;
      // If the database fails meanwhile, the next try comes here again.
      if (isDamaged && !this.view) await this.loadFallback().catch(() => undefined);
      this.loadFailure = { buildId, error, retryAt: Date.now() + RELOAD.delayMs + (this.view ? restMs : 0) };
    }
  }

  /** A server that starts while the active build is damaged serves the last good one, as those already running do. */
  private async loadFallback(): Promise<void> {
    for (const buildId of await this.store.fallbackBuilds()) {
      try {
        return await this.load(buildId);
      } catch (error) {
        if (!hasCode(error, "BUILD_DAMAGED", "UNKNOWN_BUILD")) throw error;
      }
    }
  }

  private async load(buildId: string): Promise<void> {
    const began = Date.now();
    const build = await loadBuild(this.store, buildId);
    await this.turns.take(async () => {
      const state = await this.store.state();
      // A build that was rolled back while it loaded is never served in place of the one restored.
      if (this.view && state.activeBuildId !== buildId) return;
      await this.serve(build, state);
      this.log?.info({ buildId, loadSeconds: (Date.now() - began) / 1000 }, "Serving a build");
    });
  }

  /** `state` was read before the rules are, so a change between the two is read again, never missed. */
  private async serve(build: LoadedBuild, state: StoreState): Promise<void> {
    this.view = await readView(build);
    this.revision = state.editorialRevision;
  }
}
