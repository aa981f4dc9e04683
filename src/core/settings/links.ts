import { z } from "zod";

export const linkSettings = z.object({
  minLinks: z.int().nonnegative().default(1).describe("Prune entities with fewer links"),
});
export type LinkSettings = z.infer<typeof linkSettings>;

export const paperLinkSettings: Partial<LinkSettings> = { minLinks: 20 };
