import type { Access, Caller } from "../app/serving/access.js";
import type { App } from "../app/serving/app.js";
import type { ServingLog } from "../app/serving/serving.js";
import type { View } from "../app/serving/view.js";
import { Memo } from "../core/cached.js";
import { HorotoneError } from "../core/errors.js";
import type { AccessSettings } from "../core/settings/access.js";
import type { BuildSettings } from "../core/settings/build.js";
import type { ExperimentSettings } from "../core/settings/experiment.js";
import type { ServerSettings } from "../core/settings/server.js";
import { Pacer } from "./pacer.js";

export type ApiConfig = ServerSettings &
  AccessSettings &
  ExperimentSettings &
  BuildSettings & { home: string };

/** What all requests share. */
export interface Services {
  app: App;
  access: Access;
  config: ApiConfig;
}

/** The state of one request. */
export class Context extends Memo {
  readonly app: App;
  readonly access: Access;
  readonly config: ApiConfig;
  readonly pacer: Pacer;
  /** The view that the request began with, so that it cannot mix builds. Undefined if no build is loaded. */
  pinnedView: View | undefined;
  private verified: Promise<Caller> | undefined;

  constructor(
    services: Services,
    private readonly authorization?: string,
    /** Its lines carry the request's id. */
    readonly log?: ServingLog,
  ) {
    super();
    this.app = services.app;
    this.access = services.access;
    this.config = services.config;
    this.pacer = new Pacer(services.config.maxRequestSeconds);
    this.pinnedView = services.app.serving.loaded;
  }

  /** Throws NO_ACTIVE_BUILD or STORE_UNAVAILABLE if there is none. */
  get view(): View {
    return (this.pinnedView ??= this.app.serving.current());
  }

  /** For mutations: makes this server, and the rest of this request, see what was just written. */
  async refresh(): Promise<void> {
    await this.app.serving.refresh();
    this.pinnedView = this.app.serving.loaded;
  }

  /** Who the bearer token names. Rejects with UNAUTHENTICATED if it is missing or not valid. */
  caller(): Promise<Caller> {
    return (this.verified ??= this.verifyToken());
  }

  private async verifyToken(): Promise<Caller> {
    const token = /^Bearer +(\S+)$/i.exec(this.authorization ?? "")?.[1];
    if (token) return this.access.verify(token, this.log);
    throw new HorotoneError("UNAUTHENTICATED", "This needs a token: send `Authorization: Bearer TOKEN`.");
  }
}
