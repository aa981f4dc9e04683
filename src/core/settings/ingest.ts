import { z } from "zod";

export const ingestSettings = z.object({
  lookbackDays: z.int().positive().default(183).describe("Days of logs to use"),
  asOf: z.iso.date().optional().describe("Last day of the window (default: the newest play)"),
  column: z.array(z.string()).default([]).describe("Match a column by its header, as in station=channelId"),
});
export type IngestSettings = z.infer<typeof ingestSettings>;
