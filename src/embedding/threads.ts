import { once } from "node:events";
import { setImmediate } from "node:timers/promises";
import { Worker } from "node:worker_threads";
import { packagePath } from "../core/package-path.js";
import type { Progress } from "../core/progress.js";

const STAGE = "Training vectors";

/** A run of a trainer is cut into slices of steps, which the threads take in turn. Each slice has one learning rate. */
export interface SlicedJob {
  /** One entry for each thread. */
  constants: unknown[];
  sliceCount: number;
  /** One counter, in shared memory: the next slice that no thread has taken. */
  nextSlice: Int32Array;
}

export function newCounter(): Int32Array {
  return new Int32Array(new SharedArrayBuffer(4));
}

export function* takeSlices({ nextSlice, sliceCount }: SlicedJob): Generator<number> {
  for (let slice; (slice = Atomics.add(nextSlice, 0, 1)) < sliceCount;) yield slice;
}

/** This thread takes `ownSlices` beside the workers, pausing after each to report and to let other work run. */
export async function runThreads(
  job: SlicedJob,
  ownSlices: Iterable<number>,
  progress: Progress,
): Promise<void> {
  const script = packagePath("dist/embedding/training-worker.js");
  const helpers = job.constants
    .slice(1)
    .map((_, at) => once(new Worker(script, { workerData: { job, thread: at + 1 }, execArgv: [] }), "exit"));
  const own = async (): Promise<void> => {
    for (const slice of ownSlices) {
      progress(STAGE, slice, job.sliceCount);
      await setImmediate();
    }
  };
  try {
    await Promise.all([own(), ...helpers]);
  } finally {
    // After a failure, this stops the other threads.
    Atomics.store(job.nextSlice, 0, job.sliceCount);
  }
  progress(STAGE, job.sliceCount, job.sliceCount);
}
