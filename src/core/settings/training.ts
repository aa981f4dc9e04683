import { availableParallelism } from "node:os";
import { z } from "zod";

export const trainingSettings = z.object({
  rank: z.int().min(2).max(128).default(15).describe("Dimensions of the ball"),
  seed: z.int().nonnegative().default(1).describe("Seed of every random choice"),
  threads: z
    .int()
    .min(1)
    .max(256)
    .default(availableParallelism())
    .describe("Threads; one makes a run reproducible"),
});
export type TrainingSettings = z.infer<typeof trainingSettings>;

export const paperTrainingSettings: Partial<TrainingSettings> = {};
