import { HorotoneError } from "../../core/errors.js";
import { noProgress } from "../../core/progress.js";
import type { StoreState } from "../../core/store.js";
import { Turns } from "../../core/turns.js";
import type { Store } from "../../store/open-store.js";
import { upgradeBuilds } from "../build/upgrade.js";
import { loadBuild, readView, type LoadedBuild, type View } from "./view.js";

/** A quarter of the two seconds within which an editorial change must reach every server. */
const POLL_INTERVAL_MS = 500;
/** A database that keeps its connections open but does not answer in this time counts as down. */
const SILENCE_LIMIT_MS = 3000;
/** Wrong passwords in quick succession would lock the account for its other users. */
const LOGIN_RETRY_MS = 30_000;
/** A build that failed to load is not read again at every poll. */
const RELOAD_DELAY_MS = 3000;

export interface ServingLog {
  info(facts: object, message: string): void;
  error(facts: object, message: string): void;
}

/** Keeps the active build and the editorial rules in memory, and goes on serving them while the store is away. */
export class Serving {
  /** Undefined until a build has been loaded. */
  loaded: View | undefined;
  /** The editorial revision that `loaded` includes. */
  revision = 0;
  private state: StoreState | undefined;
  private pollFailure: Error | undefined;
  private loadFailure: { buildId: string; error: Error; at: number } | undefined;
  private loading: Promise<void> | undefined;
  /** Views change one at a time, so that rules read earlier never replace rules read later. */
  private readonly turns = new Turns();
  private timer: NodeJS.Timeout | undefined;
  private stopped = false;

  constructor(
    private readonly store: Store,
    private readonly log?: ServingLog,
  ) {}

  /** Loads the active build if it can, and keeps polling either way. */
  async start(): Promise<void> {
    await this.poll();
    await this.loading;
  }

  stop(): void {
    this.stopped = true;
    clearTimeout(this.timer);
  }

  current(): View {
    if (this.loaded) return this.loaded;
    throw this.problem();
  }

  /** Why this server is not ready, if it is not. */
  problem(): Error | undefined {
    if (this.pollFailure || this.loaded) return this.pollFailure;
    const message = this.state?.activeBuildId
      ? "The active build is still loading. Try again shortly."
      : "There is no active build yet. Run `horotone build`.";
    return this.loadFailure?.error ?? new HorotoneError("NO_ACTIVE_BUILD", message);
  }

  /** Applies every rule written before this call. A newly activated build starts loading, and is not waited for. */
  refresh(): Promise<void> {
    return this.turns.take(async () => {
      const state = await this.store.state();
      this.state = state;
      this.loadIfNew(state);
      const { loaded } = this;
      if (loaded && (state.editorialRevision !== this.revision || Date.now() >= loaded.validUntil))
        await this.serve(loaded.build, state);
    });
  }

  /** Like `refresh`, but waits until the active build is the one being served. */
  async settle(): Promise<void> {
    await this.refresh();
    while (this.loading) {
      await this.loading;
      await this.refresh();
    }
    if (this.loadFailure && this.loadFailure.buildId === this.state?.activeBuildId)
      throw this.loadFailure.error;
  }

  private async poll(): Promise<void> {
    const fail = (error: Error): void => {
      if (!this.pollFailure) this.log?.error({ err: error }, "Cannot read the database");
      this.pollFailure = error;
    };
    const silence = (): void => {
      // While a build loads, the delay may be this process's own.
      if (!this.loading) fail(new HorotoneError("STORE_UNAVAILABLE", "Neo4j is not answering."));
    };
    const watchdog = setInterval(silence, SILENCE_LIMIT_MS).unref();
    try {
      await this.refresh();
      if (this.pollFailure) this.log?.info({}, "The database answers again");
      this.pollFailure = undefined;
    } catch (error) {
      if (!this.stopped) fail(error as Error);
    }
    clearInterval(watchdog);
    const refused =
      this.pollFailure instanceof HorotoneError && this.pollFailure.code === "BAD_CONFIGURATION";
    const delay = refused ? LOGIN_RETRY_MS : POLL_INTERVAL_MS;
    if (!this.stopped) this.timer = setTimeout(() => void this.poll(), delay).unref();
  }

  private loadIfNew({ activeBuildId: buildId }: StoreState): void {
    if (buildId === null || buildId === this.loaded?.build.id || this.loading) return;
    if (this.loadFailure?.buildId === buildId && Date.now() < this.loadFailure.at + RELOAD_DELAY_MS) return;
    this.loading = this.load(buildId).finally(() => (this.loading = undefined));
  }

  private async load(buildId: string): Promise<void> {
    const began = Date.now();
    try {
      await upgradeBuilds(this.store, noProgress, (line) => this.log?.info({}, line));
      const build = await loadBuild(this.store, buildId);
      await this.turns.take(async () => {
        const state = await this.store.state();
        // A build that was rolled back while it loaded is never served in place of the one restored.
        if (this.loaded && state.activeBuildId !== buildId) return;
        await this.serve(build, state);
        this.log?.info({ buildId, loadSeconds: (Date.now() - began) / 1000 }, "Serving a build");
      });
      this.loadFailure = undefined;
    } catch (error) {
      if (!this.stopped) this.log?.error({ buildId, err: error }, "Cannot load the active build");
      this.loadFailure = { buildId, error: error as Error, at: Date.now() };
    }
  }

  /** `state` was read before the rules are, so a change between the two is read again, never missed. */
  private async serve(build: LoadedBuild, state: StoreState): Promise<void> {
    this.loaded = await readView(build);
    this.revision = state.editorialRevision;
  }
}
