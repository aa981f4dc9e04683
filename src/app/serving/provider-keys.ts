import { setTimeout as sleep } from "node:timers/promises";
import { createLocalJWKSet, errors, type CryptoKey, type JWSHeaderParameters } from "jose";
import { HorotoneError } from "../../core/errors.js";
import type { AccessSettings } from "../../core/settings/access.js";
import type { ServingLog } from "./serving.js";

const FETCH_TIMEOUT_SECONDS = 3;
/** Anybody can send a token that names an unknown key, so fetches are at least this far apart. */
const FETCH_PAUSE_MS = 1000;
const LOG_REPEAT_MS = 60_000;

type KeySet = ReturnType<typeof createLocalJWKSet>;

/** `problem` is for callers too. `detail` may hold internal addresses, and goes to the log alone. */
interface Failure {
  problem: string;
  detail?: string;
}

/** A redirect is not followed: whoever it leads to would decide which tokens are valid. */
async function fetchKeys(url: string): Promise<KeySet | Failure> {
  const signal = AbortSignal.timeout(FETCH_TIMEOUT_SECONDS * 1000);
  // A kept connection would lie idle for minutes, and one that was dropped meanwhile would pass for an outage.
  const headers = { accept: "application/jwk-set+json, application/json", connection: "close" };
  try {
    const response = await fetch(url, { signal, headers, redirect: "manual" });
    const [{ status }, body] = [response, await response.text()];
    const location = response.headers.get("location");
    if (status >= 300 && status < 400 && location !== null) {
      const detail = `It redirects to ${location}. If you trust that address, give it as --jwks-url.`;
      return { problem: `redirects the request for its keys (status ${status})`, detail };
    }
    if (status !== 200) return { problem: `answers the request for its keys with status ${status}` };
    return createLocalJWKSet(JSON.parse(body));
  } catch (error) {
    if (signal.aborted) return { problem: `does not answer within ${FETCH_TIMEOUT_SECONDS} s` };
    if (error instanceof SyntaxError || error instanceof errors.JWKSInvalid) {
      const detail = "--jwks-url must be the jwks_uri that the provider's discovery document gives.";
      return { problem: "answers with something other than a set of keys", detail };
    }
    return { problem: "cannot be reached", detail: String((error as Error).cause ?? error) };
  }
}

/** An identity provider's public keys. The last good ones stand in for a time while the provider fails. */
export class ProviderKeys {
  private keys: KeySet | undefined;
  /** Epoch milliseconds, like the other times here. */
  private fetchedAt = -Infinity;
  private triedAt = -Infinity;
  private loggedAt = -Infinity;
  /** Why the latest fetch failed, if it did. */
  private failure: Failure | undefined;
  private fetching: Promise<void> | undefined;

  constructor(
    private readonly url: string,
    private readonly settings: Pick<AccessSettings, "jwksRefreshSeconds" | "jwksGraceSeconds">,
  ) {}

  /** The key that a token names. Throws IDENTITY_PROVIDER_UNAVAILABLE if only the provider could say, and it fails. */
  async keyFor(header: JWSHeaderParameters, log?: ServingLog): Promise<CryptoKey> {
    const now = Date.now();
    const isBridging = this.failure !== undefined && now < this.usableUntil;
    if (now < this.dueAt || isBridging) {
      // Once the provider is known to fail, no request waits for it but those that must.
      if (now >= this.dueAt) void this.refresh(log);
      try {
        return await this.keys!(header);
      } catch (error) {
        // The provider may have a new key.
        if (!(error instanceof errors.JWKSNoMatchingKey)) throw error;
      }
    }
    await this.refresh(log);
    const { failure, keys } = this;
    if (!failure) return keys!(header);
    const key = Date.now() < this.usableUntil && (await keys!(header).catch(() => undefined));
    if (key) return key;
    const message = `The token cannot be checked, because the identity provider ${failure.problem}. Try again shortly.`;
    throw new HorotoneError("IDENTITY_PROVIDER_UNAVAILABLE", message);
  }

  private get dueAt(): number {
    return this.fetchedAt + this.settings.jwksRefreshSeconds * 1000;
  }

  private get usableUntil(): number {
    return this.dueAt + this.settings.jwksGraceSeconds * 1000;
  }

  /** All who ask meanwhile share one fetch. It never rejects. */
  private refresh(log?: ServingLog): Promise<void> {
    return (this.fetching ??= this.fetch(log).finally(() => (this.fetching = undefined)));
  }

  private async fetch(log?: ServingLog): Promise<void> {
    const pause = this.triedAt + FETCH_PAUSE_MS - Date.now();
    if (pause > 0) await sleep(Math.min(pause, FETCH_PAUSE_MS));
    const result = await fetchKeys(this.url);
    const now = (this.triedAt = Date.now());
    if (typeof result === "function") {
      if (this.failure) log?.info({ jwksUrl: this.url }, "The identity provider gives its keys again");
      [this.keys, this.fetchedAt, this.failure] = [result, now, undefined];
      return;
    }
    if (result.problem !== this.failure?.problem || now - this.loggedAt >= LOG_REPEAT_MS) {
      const keysUsableUntil = now < this.usableUntil ? new Date(this.usableUntil).toISOString() : null;
      log?.error(
        { jwksUrl: this.url, detail: result.detail, keysUsableUntil },
        `The identity provider ${result.problem}`,
      );
      this.loggedAt = now;
    }
    this.failure = result;
  }
}
