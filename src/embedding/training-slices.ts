import { startKernel } from "../math/kernel.js";
import { phaseAt } from "./schedule.js";
import { takeSlices } from "./threads.js";
import type { TrainingJob } from "./training-job.js";

interface TrainKernel {
  train: (firstStep: number, steps: number, rate: number, nearby: number, leastGap: number) => void;
}

const MAX_SLICE_STEPS = 16_384;
/** Even a short run has this many slices, so that its learning rate falls smoothly. */
const MIN_SLICES = 200;

/** How a run is cut into slices. */
export function slicing({ recipe, linkCount }: Pick<TrainingJob, "recipe" | "linkCount">): {
  steps: number;
  size: number;
  count: number;
} {
  const steps = (recipe.burnIn + recipe.epochs) * linkCount;
  const size = Math.min(MAX_SLICE_STEPS, Math.ceil(steps / MIN_SLICES));
  return { steps, size, count: Math.ceil(steps / size) };
}

/** Takes slices until none is left, yielding the number of each when it is done. */
export function* trainSlices(job: TrainingJob, thread: number): Generator<number> {
  const { train } = startKernel<TrainKernel>("train", job.memory, job.constants[thread]);
  const { steps, size } = slicing(job);
  for (const slice of takeSlices(job)) {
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
