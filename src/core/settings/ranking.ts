import { z } from "zod";

export const rankingSettings = z.object({
  cmfRank: z.int().min(0).max(512).default(100).describe("Rank of the CMF control; 0 leaves it out"),
});
export type RankingSettings = z.infer<typeof rankingSettings>;

export const paperRankingSettings: Partial<RankingSettings> = {};
