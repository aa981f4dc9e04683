import { z } from "zod";
import { HorotoneError } from "../core/errors.js";
import { trainingSettings } from "../core/settings/training.js";

/** Links that share a pool of negatives. Link `i` draws `targets[i]` towards `anchors[i]`, and negatives away from it. */
export interface LinkGroup {
  anchors: Uint32Array;
  targets: Uint32Array;
  /** How often each link is drawn, relative to those of all groups. The default is 1. */
  weights?: Float32Array;
  /** Negatives are points from `start` up to `end`. The default is every point. */
  pool?: { start: number; end: number };
}

/** What to embed: points numbered from 0, and the links between them. */
export interface TrainingGraph {
  pointCount: number;
  groups: readonly LinkGroup[];
  /** Where the points begin, `rank` numbers each. The default is close around the origin. */
  start?: Float32Array;
  /** Multiplies each point's learning rate; 0 holds it still. The default is 1. */
  mobility?: Float32Array;
}

const trainerOptions = trainingSettings.omit({ linkWeights: true, anchors: true }).extend({
  loss: z.enum(["softmax", "triplet"]).default("softmax"),
  negatives: trainingSettings.shape.negatives.unwrap().default(10),
  /** The share of negatives that come from near the link: siblings of its anchor, and their targets. */
  nearbyShare: z.number().min(0).max(1).default(0.4),
  /** Whether an anchor's other targets are spared from being its negatives. */
  spareLinked: z.boolean().default(true),
  /** A point's learning rate falls with this power of the links that lead to it, so that hubs hold steady. */
  hubDamping: z.number().min(0).max(1).default(0.55),
});

/** The defaults reconstruct a hierarchy. */
export type TrainerOptions = z.input<typeof trainerOptions>;
export type Recipe = Required<z.output<typeof trainerOptions>>;

const MAX_EPOCHS = 300;
/** Steps that a run takes by default, unless that would be more than `MAX_EPOCHS`. */
const STEP_BUDGET = 5e8;

export function linkSharpness(rank: number): number {
  return rank > 2 ? 2 : 1;
}

/** Checks the options and fills in what they leave out. */
export function recipeFor(options: TrainerOptions, linkCount: number): Recipe {
  const parsed = trainerOptions.safeParse(options);
  if (!parsed.success) throw new HorotoneError("BAD_CONFIGURATION", z.prettifyError(parsed.error));
  const { rank, epochs, learningRate, sharpness } = parsed.data;
  return {
    ...parsed.data,
    epochs: epochs ?? Math.min(MAX_EPOCHS, Math.ceil(STEP_BUDGET / linkCount)),
    // With few dimensions points lie deep, where long steps scatter them.
    learningRate: learningRate ?? Math.min(5, (rank - 1) / 2),
    sharpness: sharpness ?? linkSharpness(rank),
  };
}
