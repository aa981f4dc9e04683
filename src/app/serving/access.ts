import { randomBytes, randomUUID } from "node:crypto";
import { existsSync, linkSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createRemoteJWKSet, errors, jwtVerify, SignJWT, type JWTPayload } from "jose";
import { HorotoneError } from "../../core/errors.js";
import type { AccessSettings } from "../../core/settings/access.js";

/** An `editor` may do everything, a `service` may read any listener's data, and a `listener` its own. */
export const ROLES = ["editor", "service", "listener"] as const;
export type Role = (typeof ROLES)[number];

export interface Caller {
  subject: string;
  roles: Role[];
}

export interface Access {
  /** Throws `UNAUTHENTICATED` for a token that is forged, expired, unsigned or meant for another service. */
  verify(token: string): Promise<Caller>;
  issue(caller: Caller, lifetimeSeconds?: number): Promise<string>;
}

const LOCAL_NAME = "horotone";
const LOCAL_ALGORITHM = "HS256";
const SECRET_FILE = "token-secret";
const SECRET_BYTES = 32;
const DEFAULT_LIFETIME_SECONDS = 24 * 60 * 60;
const REQUIRED_CLAIMS = ["sub", "exp"];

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

/** Auth0 names a claim by a URL, which has dots of its own; Keycloak nests it, as `realm_access.roles`. */
function rolesIn(payload: JWTPayload, claim: string): Role[] {
  const value =
    payload[claim] ??
    claim.split(".").reduce<unknown>((inner, name) => (inner as JWTPayload | undefined)?.[name], payload);
  const names: unknown[] = typeof value === "string" ? value.split(" ") : [value].flat();
  return ROLES.filter((role) => names.includes(role));
}

async function callerOf(verifying: Promise<{ payload: JWTPayload }>, rolesClaim: string): Promise<Caller> {
  const { payload } = await verifying.catch((cause: unknown) => {
    throw new HorotoneError("UNAUTHENTICATED", refusal(cause), { cause });
  });
  if (typeof payload.sub === "string" && payload.sub !== "") {
    return { subject: payload.sub, roles: rolesIn(payload, rolesClaim) };
  }
  throw new HorotoneError("UNAUTHENTICATED", "The token names no subject.");
}

function refusal(cause: unknown): string {
  if (cause instanceof errors.JWTExpired) return "The token has expired.";
  if (cause instanceof errors.JWTClaimValidationFailed)
    return `The token's "${cause.claim}" claim is missing or wrong.`;
  return "The token could not be verified.";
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
    verify: (token) => callerOf(jwtVerify(token, key, expected), "roles"),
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

function jwksAccess(jwksUrl: string, { jwtIssuer, jwtAudience, jwtRolesClaim }: AccessSettings): Access {
  if (jwtIssuer === undefined || jwtAudience === undefined) {
    const problem =
      "--jwks-url needs --jwt-issuer and --jwt-audience too. Without them, a token made for another service would pass.";
    throw new HorotoneError("BAD_CONFIGURATION", problem);
  }
  const keys = createRemoteJWKSet(new URL(jwksUrl));
  const expected = { issuer: jwtIssuer, audience: jwtAudience, requiredClaims: REQUIRED_CLAIMS };
  const cannotIssue = `Tokens are verified against ${jwksUrl}, so they must come from that identity provider.`;
  return {
    verify: (token) => callerOf(jwtVerify(token, keys, expected), jwtRolesClaim),
    issue: () => Promise.reject(new HorotoneError("BAD_CONFIGURATION", cannotIssue)),
  };
}

export function createAccess(settings: AccessSettings & { home: string }): Access {
  return settings.jwksUrl === undefined
    ? localAccess(settings.tokenSecret ?? homeSecret(settings.home))
    : jwksAccess(settings.jwksUrl, settings);
}
