import type { Access, Caller } from "../app/serving/access.js";
import type { Serving, ServingLog, View } from "../app/serving/serving.js";
import { HorotoneError } from "../core/errors.js";
import type { AccessSettings } from "../core/settings/access.js";
import type { BuildSettings } from "../core/settings/build.js";
import type { ExperimentSettings } from "../core/settings/experiment.js";
import type { ServerSettings } from "../core/settings/server.js";
import type { Store } from "../store/open-store.js";
import { Pacer } from "./pacer.js";

export type ApiConfig = ServerSettings &
  AccessSettings &
  ExperimentSettings &
  BuildSettings & { home: string };

/** What all requests share. */
export interface Services {
  store: Store;
  serving: Serving;
  access: Access;
  config: ApiConfig;
}

/** The state of one request. */
export class Context {
  readonly store: Store;
  readonly serving: Serving;
  readonly access: Access;
  readonly config: ApiConfig;
  readonly pacer: Pacer;
  /** The view that the request began with, so that it cannot mix builds. Undefined if no build is loaded. */
  pinnedView: View | undefined;
  private verified: Promise<Caller> | undefined;
  private readonly made = new Map<unknown, unknown>();

  constructor(
    services: Services,
    private readonly authorization?: string,
    /** Its lines carry the request's id. */
    readonly log?: ServingLog,
  ) {
    this.store = services.store;
    this.serving = services.serving;
    this.access = services.access;
    this.config = services.config;
    this.pacer = new Pacer(services.config.maxRequestSeconds);
    this.pinnedView = services.serving.loaded;
  }

  /** Throws NO_ACTIVE_BUILD or STORE_UNAVAILABLE if there is none. */
  get view(): View {
    return (this.pinnedView ??= this.serving.current());
  }

  /** For mutations: makes this server, and the rest of this request, see what was just written. */
  async refresh(): Promise<void> {
    await this.serving.refresh();
    this.pinnedView = this.serving.loaded;
  }

  /** Calls `make` once per request and shares its result, such as a DataLoader. Pass a module-level function. */
  once<Value>(make: (context: Context) => Value): Value {
    if (!this.made.has(make)) this.made.set(make, make(this));
    return this.made.get(make) as Value;
  }

  /** Who the bearer token names. Rejects with UNAUTHENTICATED if it is missing or not valid. */
  caller(): Promise<Caller> {
    return (this.verified ??= this.verifyToken());
  }

  private async verifyToken(): Promise<Caller> {
    const token = /^Bearer +(\S+)$/i.exec(this.authorization ?? "")?.[1];
    if (token) return this.access.verify(token);
    throw new HorotoneError("UNAUTHENTICATED", "This needs a token: send `Authorization: Bearer TOKEN`.");
  }
}
