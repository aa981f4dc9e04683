import { startKernel } from "../math/kernel.js";
import { phaseAt } from "./schedule.js";
import type { TrainingJob } from "./training-job.js";

interface TrainKernel {
  train: (firstStep: number, steps: number, rate: number, nearby: number, leastGap: number) => void;
}

const MAX_SLICE_STEPS = 16_384;
/** Even a short run has this many slices, so that its learning rate falls smoothly. */
const MIN_SLICES = 200;

/** A run is cut into slices of steps, which the threads take in turn. Each slice has one learning rate. */
export function slicing({ recipe, linkCount }: TrainingJob): { steps: number; size: number; count: number } {
  const steps = (recipe.burnIn + recipe.epochs) * linkCount;
  const size = Math.min(MAX_SLICE_STEPS, Math.ceil(steps / MIN_SLICES));
  return { steps, size, count: Math.ceil(steps / size) };
}

/** Takes slices until none is left, yielding the number of each when it is done. */
export function* trainSlices(job: TrainingJob, thread: number): Generator<number> {
  const { train } = startKernel<TrainKernel>("train", job.memory, job.constants[thread]);
  const { steps, size, count } = slicing(job);
  for (let slice; (slice = Atomics.add(job.nextSlice, 0, 1)) < count;) {
    const first = slice * size;
    const { rate, nearby, leastGap } = phaseAt(
      job.recipe,
      first / job.linkCount - job.recipe.burnIn,
      job.growing,
    );
    train(first, Math.min(size, steps - first), rate, nearby, leastGap);
    yield slice;
  }
}
