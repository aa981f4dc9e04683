import { z } from "zod";

export const accessSettings = z.object({
  jwksUrl: z.url().optional().describe("Verify tokens against this JWKS instead of the local secret"),
});
export type AccessSettings = z.infer<typeof accessSettings>;
