import { availableParallelism } from "node:os";
import { z } from "zod";

/** Where a setting has no default here, the trainer chooses one to suit the graph. */
export const trainingSettings = z.object({
  rank: z.int().min(2).max(128).default(15).describe("Dimensions of the ball"),
  seed: z.int().nonnegative().default(1).describe("Seed of every random choice"),
  threads: z
    .int()
    .min(1)
    .max(256)
    .default(availableParallelism())
    .describe("Threads; one makes a run reproducible"),
  epochs: z
    .int()
    .min(1)
    .max(100_000)
    .optional()
    .describe("Passes over the links (default: to suit their number)"),
  burnIn: z.int().min(0).max(100_000).default(0).describe("Slow passes before those"),
  negatives: z.int().min(1).max(500).default(10).describe("Points that each link is contrasted with"),
  loss: z.enum(["softmax", "triplet"]).default("softmax").describe("What training minimises"),
  learningRate: z
    .number()
    .positive()
    .max(100)
    .optional()
    .describe("Length of the first steps (default: to suit the graph)"),
  sharpness: z
    .int()
    .min(1)
    .max(8)
    .optional()
    .describe("Factor on distances in the loss (default: to suit the graph)"),
  linkWeights: z
    .enum(["evidence", "equal"])
    .default("evidence")
    .describe("Train more on links with stronger evidence, or equally on all"),
  anchors: z
    .enum(["both", "parent", "child"])
    .default("both")
    .describe("The end of a link from which the other end is contrasted"),
});
export type TrainingSettings = z.infer<typeof trainingSettings>;

/** The paper trains with gensim, which takes unweighted links and anchors each at its child. */
export const paperTrainingSettings: Partial<TrainingSettings> = {
  linkWeights: "equal",
  anchors: "child",
  sharpness: 1,
  burnIn: 10,
};
