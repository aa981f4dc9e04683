import { z } from "zod";
import { DAY_SECONDS } from "../time.js";

export const accessSettings = z.object({
  tokenSecret: z
    .string()
    .min(32)
    .optional()
    .describe("Sign and verify tokens with this secret instead of the one generated in the home")
    .meta({ secret: true }),
  jwksUrl: z
    .url({ protocol: /^https?$/ })
    .optional()
    .describe("Verify tokens against this JWKS instead of the local secret"),
  jwksRefreshSeconds: z
    .int()
    .min(1)
    .max(DAY_SECONDS)
    .default(600)
    .describe("Fetch the JWKS again once it is this old"),
  jwksGraceSeconds: z
    .int()
    .min(0)
    .max(30 * DAY_SECONDS)
    .default(6 * 3600)
    .describe("Use the last good keys for this much longer while the identity provider fails"),
  jwtClockSkewSeconds: z
    .int()
    .min(0)
    .max(600)
    .default(60)
    .describe("How far the identity provider's clock may be from this server's"),
  jwtIssuer: z.string().min(1).optional().describe("The issuer that tokens must name; required with a JWKS"),
  jwtAudience: z
    .string()
    .min(1)
    .optional()
    .describe(
      "The audience that tokens must name, or their client if they name none; commas separate several; required with a JWKS",
    ),
  jwtRolesClaim: z
    .string()
    .min(1)
    .optional()
    .describe(
      "The claims of a JWKS token that list its roles; dots reach into nested claims (default: `roles`, and scopes with the prefix)",
    ),
  jwtRolePrefix: z
    .string()
    .min(1)
    .default("horotone/")
    .describe("What stands before a role's name in a scope or group"),
});
export type AccessSettings = z.infer<typeof accessSettings>;
