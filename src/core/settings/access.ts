import { z } from "zod";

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
  jwtIssuer: z.string().min(1).optional().describe("The issuer that tokens must name; required with a JWKS"),
  jwtAudience: z
    .string()
    .min(1)
    .optional()
    .describe("The audience that tokens must name; required with a JWKS"),
  jwtRolesClaim: z
    .string()
    .min(1)
    .default("roles")
    .describe("The claim of a JWKS token that lists its roles; dots reach into nested claims"),
});
export type AccessSettings = z.infer<typeof accessSettings>;
