import { z } from "zod";

export const experimentSettings = z.object({
  experiment: z.string().min(1).optional().describe("Run an experiment of this name on playlists"),
  variants: z.string().default("default=70,cmf=30").describe("The experiment's models and their shares"),
});
export type ExperimentSettings = z.infer<typeof experimentSettings>;
