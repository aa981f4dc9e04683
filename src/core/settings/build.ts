import { z } from "zod";
import { ingestSettings } from "./ingest.js";
import { linkSettings, paperLinkSettings } from "./links.js";
import { paperRankingSettings, rankingSettings } from "./ranking.js";
import { paperTrainingSettings, trainingSettings } from "./training.js";

export const releaseSettings = z.object({
  warmStart: z.boolean().default(true).describe("Start a build from the active build's vectors"),
  maxLinkLoss: z
    .number()
    .min(0)
    .max(1)
    .default(0.5)
    .describe("Hold back a build that loses this share of the links"),
  maxQualityLoss: z
    .number()
    .min(0)
    .max(1)
    .default(0.5)
    .describe("Hold back a build that loses this share of its quality"),
  keepBuilds: z.int().positive().default(3).describe("Builds to keep for rollback"),
});

export const buildSettings = z.object({
  preset: z
    .enum(["default", "paper"])
    .default("default")
    .describe("`paper` follows the paper's recipe exactly"),
  ...ingestSettings.shape,
  ...linkSettings.shape,
  ...trainingSettings.shape,
  ...rankingSettings.shape,
  ...releaseSettings.shape,
});
export type BuildSettings = z.infer<typeof buildSettings>;

/** What `--preset paper` changes. A setting that the user gives still wins. */
export const paperSettings: Partial<BuildSettings> = {
  preset: "paper",
  ...paperLinkSettings,
  ...paperTrainingSettings,
  ...paperRankingSettings,
};
