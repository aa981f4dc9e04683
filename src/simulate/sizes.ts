import { z } from "zod";

const count = (description: string, max: number): z.ZodOptional<z.ZodInt> =>
  z.int().positive().max(max).optional().describe(`${description} (default: by scale)`);

export const simulationOptions = z.object({
  scale: z
    .enum(["small", "tenth", "paper"])
    .default("small")
    .describe("200 thousand, 10 million or 100 million log rows"),
  seed: z.int().default(1).describe("The same seed and sizes give the same files"),
  genreCount: count("Genres, each with a format of its own", 10_000),
  stationCount: count("Live stations", 1_000_000),
  artistCount: count("Artists", 10_000_000),
  trackCount: count("Tracks", 100_000_000),
  listenerCount: count("Listeners", 100_000_000),
  rowCount: count("Rows of the three logs together", 10_000_000_000),
});
export type SimulationOptions = z.infer<typeof simulationOptions>;

export type Sizes = Required<Omit<SimulationOptions, "scale" | "seed">>;

export const SCALES: Record<SimulationOptions["scale"], Sizes> = {
  small: {
    genreCount: 6,
    stationCount: 18,
    artistCount: 240,
    trackCount: 4000,
    listenerCount: 2000,
    rowCount: 2e5,
  },
  tenth: {
    genreCount: 10,
    stationCount: 100,
    artistCount: 1000,
    trackCount: 1e5,
    listenerCount: 1e5,
    rowCount: 1e7,
  },
  paper: {
    genreCount: 100,
    stationCount: 1000,
    artistCount: 1e4,
    trackCount: 1e6,
    listenerCount: 1e6,
    rowCount: 1e8,
  },
};
