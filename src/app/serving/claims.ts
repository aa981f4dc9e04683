import type { JWTPayload } from "jose";
import type { AccessSettings } from "../../core/settings/access.js";

/** A setting that may list several values with commas between them. */
function listed(setting: string): string[] {
  return setting.split(",").map((value) => value.trim());
}

/**
 * Keycloak nests claims, as `resource_access.music.example.roles`, and Auth0 names them by URLs. Any dot may so be
 * a step or a part of a name, and the longest name that leads somewhere wins.
 */
function valueAt(holder: unknown, path: string): unknown {
  if (typeof holder !== "object" || holder === null) return undefined;
  for (let end = path.length; end > 0; end = path.lastIndexOf(".", end - 1)) {
    const inner = (holder as JWTPayload)[path.slice(0, end)];
    const value = end === path.length ? inner : valueAt(inner, path.slice(end + 1));
    if (value !== undefined) return value;
  }
  return undefined;
}

/** A claim holds a list, or words with spaces between them as `scope` does. */
function namesIn(payload: JWTPayload, claims: readonly string[]): unknown[] {
  return claims.flatMap((claim) => {
    const value = valueAt(payload, claim);
    return typeof value === "string" ? value.split(" ") : [value].flat();
  });
}

/** Whether a token grants a role. A scope called just `editor` may be another API's, so by default it grants nothing. */
export function grants(
  payload: JWTPayload,
  role: string,
  { jwtRolesClaim, jwtRolePrefix }: Pick<AccessSettings, "jwtRolesClaim" | "jwtRolePrefix">,
): boolean {
  const names = namesIn(payload, listed(jwtRolesClaim ?? "roles"));
  const scopes = jwtRolesClaim === undefined ? namesIn(payload, ["scope", "scp"]) : [];
  return names.includes(role) || [...names, ...scopes].includes(jwtRolePrefix + role);
}

/** Cognito's access tokens name their client and no audience. A token that names an audience is meant for that alone. */
export function isMeantFor({ aud, client_id: client }: JWTPayload, audience: string): boolean {
  const named: unknown[] = aud === undefined ? [client] : [aud].flat();
  return listed(audience).some((ours) => ours !== "" && named.includes(ours));
}
