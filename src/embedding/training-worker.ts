import { workerData } from "node:worker_threads";
import type { TrainingJob } from "./training-job.js";
import { trainSlices } from "./training-slices.js";

const { job, thread } = workerData as { job: TrainingJob; thread: number };
const slices = trainSlices(job, thread);
while (!slices.next().done);
