import { vectorOf, type Embedding } from "../../core/embedding.js";
import type { Progress } from "../../core/progress.js";
import { sum } from "../../math/arrays.js";
import { keepInsideBall } from "../../math/ball.js";
import { padded, toBall, toHyperboloid } from "../../math/hyperboloid.js";
import { allocateRegions } from "../../math/kernel.js";
import { seededRandom } from "../../math/random.js";
import { newCounter, runThreads } from "../threads.js";
import { urnOf, type Lesson } from "./lessons.js";
import { mixtureSlices, type MixtureJob } from "./steps.js";

/** What the mixture trainer embeds. Each array has an entry for every point. */
export interface MixtureGraph {
  lessons: Lesson[];
  /** The point that it is an offset from, or −1. A base has no base itself. */
  bases: Int32Array;
  /** The weight decay that it takes each time a step meets it, or one based on it, other than as a negative. */
  decays: Float32Array;
  /** Where the points begin. One at the origin begins near its base. */
  start?: Embedding;
  /** Multiplies its learning rate; 0 holds it at its offset. */
  mobility?: Float32Array;
}

export interface MixtureRecipe {
  rank: number;
  seed: number;
  threads: number;
  steps: number;
  negatives: number;
  sharpness: number;
  learningRate: number;
}

/** Offsets begin within this of 0 on each axis. */
const START_SPREAD = 0.05;
/** AdaGrad's sum of squares begins here, so that a first faint gradient is not a full step. */
const FIRST_SQUARES = 1;
const SLICES = 200;
/** A thread must have about this many steps to take to be worth starting. */
const MIN_STEPS_PER_THREAD = 10_000;

function layOut({ lessons, bases }: MixtureGraph, recipe: MixtureRecipe): MixtureJob {
  const pointBytes = 4 * padded(recipe.rank + 1);
  const negatives = padded(recipe.negatives);
  const voters = Math.max(...lessons.map(({ size }) => size));
  const listed = voters + negatives + padded(voters);
  const scratch = {
    POINTS: pointBytes,
    COLUMNS: pointBytes,
    GRADIENTS: pointBytes,
    VOTES: 4 * voters,
    SLOPES: 4 * voters,
    LIST: 4,
    SUMS: 4,
  };
  const threads = Math.max(1, Math.min(recipe.threads, Math.floor(recipe.steps / MIN_STEPS_PER_THREAD)));
  const { memory, addresses } = allocateRegions({
    PARAMETERS: pointBytes * (bases.length + 1),
    STATES: 16 * (bases.length + 1),
    scratch: threads * padded(listed) * sum(Object.values(scratch)),
  });
  let end = addresses.scratch;
  const constants = Array.from({ length: threads }, () => ({
    ...addresses,
    ...Object.fromEntries(
      Object.entries(scratch).map(([name, bytes]) => [
        name,
        (end += bytes * padded(listed)) - bytes * padded(listed),
      ]),
    ),
    RANK: recipe.rank,
    POINT_BYTES: pointBytes,
    SHARPNESS: recipe.sharpness,
    ORIGIN: bases.length,
    NEGATIVES: negatives,
  }));
  return {
    memory,
    constants,
    lessons,
    timetable: urnOf(Float32Array.from(lessons, ({ steps }) => steps)),
    stepsPerSlice: Math.ceil(recipe.steps / SLICES),
    sliceCount: SLICES,
    nextSlice: newCounter(),
    learningRate: recipe.learningRate,
    seed: recipe.seed,
  };
}

/** Trains points under the mixture loss. Threads share them without locks, so only a run on one is reproducible. */
export async function trainMixture(
  graph: MixtureGraph,
  recipe: MixtureRecipe,
  progress: Progress,
): Promise<Embedding> {
  const { bases, decays, start, mobility } = graph;
  const { rank } = recipe;
  const job = layOut(graph, recipe);
  const { PARAMETERS, STATES, POINT_BYTES, ORIGIN } = job.constants[0];
  const stride = POINT_BYTES / 4;
  const thetas = new Float32Array(job.memory.buffer, PARAMETERS, stride * (ORIGIN + 1));
  const [words, floats] = [Uint32Array, Float32Array].map(
    (Type) => new Type(job.memory.buffer as never, STATES, 4 * (ORIGIN + 1)),
  );
  const baseOf = (point: number): number => (bases[point] < 0 ? ORIGIN : bases[point]);

  const random = seededRandom(recipe.seed);
  const isFresh = (point: number): boolean => !start || vectorOf(start, point).every((value) => value === 0);
  // Bases are numbered first, so theirs is in place when an offset is taken from it.
  for (let point = 0, at = 0; point < ORIGIN; point++, at += stride) {
    if (isFresh(point))
      for (let axis = 0; axis < rank; axis++) thetas[at + axis] = (2 * random() - 1) * START_SPREAD;
    else {
      toHyperboloid(vectorOf(start!, point), thetas, at);
      for (let axis = 0; axis < rank; axis++) thetas[at + axis] -= thetas[baseOf(point) * stride + axis];
      thetas[at + rank] = 0;
    }
    words[4 * point] = baseOf(point);
    floats.set([decays[point], mobility?.[point] ?? 1, FIRST_SQUARES], 4 * point + 1);
  }
  words[4 * ORIGIN] = ORIGIN;

  await runThreads(job, mixtureSlices(job, 0), progress);

  const embedding = { rank, vectors: new Float32Array(ORIGIN * rank) };
  for (let point = 0; point < ORIGIN; point++) {
    const vector = vectorOf(embedding, point);
    for (let axis = 0; axis < rank; axis++)
      vector[axis] = thetas[point * stride + axis] + thetas[baseOf(point) * stride + axis];
    keepInsideBall(toBall(vector));
  }
  return embedding;
}
