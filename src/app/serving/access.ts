import { randomBytes, randomUUID } from "node:crypto";
import { existsSync, linkSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { errors, jwtVerify, SignJWT, type JWTPayload, type JWTVerifyGetKey } from "jose";
import { HorotoneError } from "../../core/errors.js";
import type { AccessSettings } from "../../core/settings/access.js";
import { grants, isMeantFor } from "./claims.js";
import { ProviderKeys } from "./provider-keys.js";
import type { ServingLog } from "./serving.js";

/** An `editor` may do everything, a `service` may read any listener's data, and a `listener` its own. */
export const ROLES = ["editor", "service", "listener"] as const;
export type Role = (typeof ROLES)[number];

export interface Caller {
  subject: string;
  roles: Role[];
}

export interface Access {
  /**
   * Throws `UNAUTHENTICATED` for a token that is forged, expired, unsigned or meant for another service, and
   * `IDENTITY_PROVIDER_UNAVAILABLE` for one that cannot be checked. `log` is told when the provider fails or recovers.
   */
  verify(token: string, log?: ServingLog): Promise<Caller>;
  issue(caller: Caller, lifetimeSeconds?: number): Promise<string>;
}

const LOCAL_NAME = "horotone";
const LOCAL_ALGORITHM = "HS256";
const SECRET_FILE = "token-secret";
const SECRET_BYTES = 32;
const DEFAULT_LIFETIME_SECONDS = 24 * 60 * 60;
const REQUIRED_CLAIMS = ["sub", "exp"];
const LOCAL_ROLES = { jwtRolesClaim: "roles", jwtRolePrefix: "" };

/** Throws unless the caller has the role. An editor has every role. */
export function requireRole(caller: Caller | null | undefined, role: Role): Caller {
  if (!caller) throw new HorotoneError("UNAUTHENTICATED", `This needs a bearer token with the ${role} role.`);
  if (caller.roles.includes(role) || caller.roles.includes("editor")) return caller;
  throw new HorotoneError("FORBIDDEN", `This needs the ${role} role, which the token does not have.`);
}

/** Throws unless the caller may read this listener's history and playlist. */
export function requireListener(caller: Caller | null | undefined, listenerKey: string): Caller {
  return requireRole(
    caller,
    caller?.subject === listenerKey && caller.roles.includes("listener") ? "listener" : "service",
  );
}

/** The secret stays out of the database, where any analyst's Cypher could read it. */
function homeSecret(home: string): string {
  const path = join(home, SECRET_FILE);
  if (!existsSync(path)) {
    // A hard link appears whole or not at all, so two processes that start together agree on one secret.
    const draft = `${path}.${randomUUID()}`;
    mkdirSync(home, { recursive: true });
    writeFileSync(draft, randomBytes(SECRET_BYTES).toString("base64url"), { mode: 0o600, flush: true });
    try {
      linkSync(draft, path);
    } catch (error) {
      if (!existsSync(path)) throw error;
    } finally {
      rmSync(draft);
    }
  }
  const secret = readFileSync(path, "utf8").trim();
  if (secret.length >= SECRET_BYTES) return secret;
  const problem = `${path} holds fewer than ${SECRET_BYTES} characters. Delete it to have a new secret generated.`;
  throw new HorotoneError("BAD_CONFIGURATION", problem);
}

function wrongClaim(claim: string): string {
  return `The token's "${claim}" claim is missing or wrong.`;
}

function refuse(cause: unknown): never {
  if (cause instanceof HorotoneError) throw cause;
  let message = "The token could not be verified.";
  if (cause instanceof errors.JWTExpired) message = "The token has expired.";
  if (cause instanceof errors.JWTClaimValidationFailed) message = wrongClaim(cause.claim);
  throw new HorotoneError("UNAUTHENTICATED", message, { cause });
}

function callerOf(payload: JWTPayload, settings: Parameters<typeof grants>[2]): Caller {
  if (typeof payload.sub === "string" && payload.sub !== "") {
    return { subject: payload.sub, roles: ROLES.filter((role) => grants(payload, role, settings)) };
  }
  throw new HorotoneError("UNAUTHENTICATED", "The token names no subject.");
}

function localAccess(secret: string): Access {
  const key = new TextEncoder().encode(secret);
  const expected = {
    algorithms: [LOCAL_ALGORITHM],
    issuer: LOCAL_NAME,
    audience: LOCAL_NAME,
    requiredClaims: REQUIRED_CLAIMS,
  };
  return {
    verify: async (token) =>
      callerOf((await jwtVerify(token, key, expected).catch(refuse)).payload, LOCAL_ROLES),
    issue: ({ subject, roles }, lifetimeSeconds = DEFAULT_LIFETIME_SECONDS) =>
      new SignJWT({ roles })
        .setProtectedHeader({ alg: LOCAL_ALGORITHM })
        .setIssuer(LOCAL_NAME)
        .setAudience(LOCAL_NAME)
        .setSubject(subject)
        .setIssuedAt()
        .setExpirationTime(Math.floor(Date.now() / 1000) + lifetimeSeconds)
        .sign(key),
  };
}

function jwksAccess(jwksUrl: string, settings: AccessSettings): Access {
  const { jwtIssuer, jwtAudience, jwtClockSkewSeconds } = settings;
  if (jwtIssuer === undefined || jwtAudience === undefined) {
    const problem =
      "--jwks-url needs --jwt-issuer and --jwt-audience too. Without them, a token made for another service would pass.";
    throw new HorotoneError("BAD_CONFIGURATION", problem);
  }
  const keys = new ProviderKeys(jwksUrl, settings);
  const expected = {
    issuer: jwtIssuer,
    clockTolerance: jwtClockSkewSeconds,
    requiredClaims: REQUIRED_CLAIMS,
  };
  const cannotIssue = `Tokens are verified against ${jwksUrl}, so they must come from that identity provider.`;
  return {
    async verify(token, log) {
      const keyFor: JWTVerifyGetKey = (header) => {
        // No public key could verify these, so they are bad tokens even while the provider is down.
        if (/^(none|HS)/.test(header.alg)) throw new errors.JOSEAlgNotAllowed();
        return keys.keyFor(header, log);
      };
      const { payload } = await jwtVerify(token, keyFor, expected).catch(refuse);
      if (!isMeantFor(payload, jwtAudience))
        throw new HorotoneError(
          "UNAUTHENTICATED",
          wrongClaim(payload.aud === undefined && payload.client_id ? "client_id" : "aud"),
        );
      return callerOf(payload, settings);
    },
    issue: () => Promise.reject(new HorotoneError("BAD_CONFIGURATION", cannotIssue)),
  };
}

export function createAccess(settings: AccessSettings & { home: string }): Access {
  return settings.jwksUrl === undefined
    ? localAccess(settings.tokenSecret ?? homeSecret(settings.home))
    : jwksAccess(settings.jwksUrl, settings);
}
