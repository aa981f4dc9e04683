import { z } from "zod";

export const ingestSettings = z.object({
  lookbackDays: z.int().positive().default(183).describe("Days of logs to use"),
  asOf: z.iso.date().optional().describe("Last day of the window (default: the newest play)"),
  column: z.array(z.string()).default([]).describe("Match a column by its header, as in station=channelId"),
  joinListeners: z.boolean().optional().describe("A listener id means the same person in every set of files"),
  dateOrder: z
    .enum(["day-first", "month-first"])
    .optional()
    .describe("How to read 01/02/2024 where the other dates do not settle it"),
  encoding: z
    .string()
    .optional()
    .describe("Encoding of the text files, as in windows-1252 (default: detected)"),
  maxRejects: z
    .number()
    .min(0)
    .max(1)
    .default(0.1)
    .describe("Stop when more than this share of a file's rows cannot be read"),
});
export type IngestSettings = z.infer<typeof ingestSettings>;
