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
  epochs: z.int().min(1).max(100_000).optional().describe("Passes over the data (default: to suit its size)"),
  burnIn: z
    .int()
    .min(0)
    .max(100_000)
    .default(0)
    .describe("Slow passes before those, for the softmax and triplet losses"),
  negatives: z
    .int()
    .min(1)
    .max(500)
    .optional()
    .describe("Points that each step is contrasted with (default: to suit the loss)"),
  loss: z
    .enum(["mixture", "softmax", "triplet"])
    .optional()
    .describe("What training minimises (default: mixture, which only a build can use; softmax for embed)"),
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
    .describe("The end of a link from which the other end is contrasted, for the softmax and triplet losses"),
});
export type TrainingSettings = z.infer<typeof trainingSettings>;

/** The paper trains with gensim, which takes unweighted links and anchors each at its child. */
export const paperTrainingSettings: Partial<TrainingSettings> = {
  loss: "softmax",
  linkWeights: "equal",
  anchors: "child",
  sharpness: 1,
  burnIn: 10,
};
