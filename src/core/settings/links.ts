import { z } from "zod";

export const linkSettings = z.object({
  scoreQuantile: z
    .number()
    .min(0.001)
    .max(0.999)
    .default(0.05)
    .describe("A track's score is this quantile of its posterior"),
  trackPercentile: z
    .number()
    .min(0)
    .max(100)
    .default(75)
    .describe("Link a track whose score is above this percentile of its station's"),
  artistPercentile: z
    .number()
    .min(0)
    .max(100)
    .default(75)
    .describe("Link an artist whose score is above this percentile of the station's"),
  keepTies: z
    .boolean()
    .default(true)
    .describe("Where no score is above a station's threshold, link those equal to it"),
  minLinks: z.int().nonnegative().default(1).describe("Prune entities with fewer links"),
  maxPriorShape: z
    .number()
    .min(1)
    .max(1e6)
    .default(10_000)
    .describe("A likelihood that still rises at this prior shape has no finite maximum"),
  boundedPriorStrength: z
    .number()
    .positive()
    .default(10)
    .describe("Spins or trials that a prior is worth where the likelihood has no finite maximum"),
  poolBelowTracks: z
    .int()
    .nonnegative()
    .default(5)
    .describe("With no finite maximum and fewer tracks than this, borrow the other stations' prior"),
  minSeedListeners: z
    .int()
    .positive()
    .default(5)
    .describe(
      "Listeners that an artist or track needs before anything is learnt about it from their histories",
    ),
  maxSeedCandidates: z
    .int()
    .positive()
    .default(2000)
    .describe("Candidates of a station derived from listeners: the most shared are kept"),
});
export type LinkSettings = z.infer<typeof linkSettings>;

export const paperLinkSettings: Partial<LinkSettings> = { minLinks: 20, keepTies: false };
