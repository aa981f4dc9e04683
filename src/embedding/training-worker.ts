import { workerData } from "node:worker_threads";
import { mixtureSlices, type MixtureJob } from "./mixture/steps.js";
import type { TrainingJob } from "./training-job.js";
import { trainSlices } from "./training-slices.js";

const { job, thread } = workerData as { job: TrainingJob | MixtureJob; thread: number };
const slices = "lessons" in job ? mixtureSlices(job, thread) : trainSlices(job, thread);
while (!slices.next().done);
