import { padded } from "../../math/hyperboloid.js";
import { startKernel, type KernelMemory } from "../../math/kernel.js";
import { seededRandom, type Random } from "../../math/random.js";
import { takeSlices, type SlicedJob } from "../threads.js";
import { draw, type Lesson, type Urn } from "./lessons.js";

/** A run of the mixture trainer. Posting it to a worker lets that worker join in. */
export interface MixtureJob extends SlicedJob {
  memory: KernelMemory;
  /** For each thread, what `src/kernels/mixture.ts` declares. */
  constants: Record<string, number>[];
  lessons: Lesson[];
  /** Draws a lesson. */
  timetable: Urn;
  stepsPerSlice: number;
  learningRate: number;
  seed: number;
}

interface MixtureKernel {
  learn: (voters: number, candidates: number, pairs: boolean, rate: number) => void;
}

/** Lists the voters of one step, and their targets after a gap for the negatives. Returns how many there are. */
function listVoters(
  { source, examples, size }: Lesson,
  list: Uint32Array,
  gap: number,
  random: Random,
): number {
  if ("anchors" in source) {
    for (let voter = 0; voter < size; voter++) {
      const link = draw(examples, random);
      list[voter] = source.anchors[link];
      list[size + gap + voter] = source.targets[link];
    }
    return size;
  }
  const basket = draw(examples, random);
  const start = source.offsets[basket];
  const length = source.offsets[basket + 1] - start;
  const count = Math.min(size, length);
  for (let voter = 0; voter < count; voter++) {
    const member = length === count ? voter : Math.floor(random() * length);
    list[voter] = list[count + gap + voter] = source.items[start + member];
  }
  return count;
}

/** Takes slices until none is left, yielding the number of each when it is done. The rate falls linearly to zero. */
export function* mixtureSlices(job: MixtureJob, thread: number): Generator<number> {
  const { LIST, NEGATIVES, ORIGIN } = job.constants[thread];
  const { learn } = startKernel<MixtureKernel>("mixture", job.memory, job.constants[thread]);
  const list = new Uint32Array(job.memory.buffer, LIST);
  for (const slice of takeSlices(job)) {
    const random = seededRandom(job.seed * job.sliceCount + slice);
    for (let step = 0; step < job.stepsPerSlice; step++) {
      const lesson = job.lessons[draw(job.timetable, random)];
      const voters = listVoters(lesson, list, NEGATIVES, random);
      const candidates = NEGATIVES + padded(voters);
      for (let at = voters; at < voters + NEGATIVES; at++) list[at] = draw(lesson.negatives, random);
      list.fill(ORIGIN, 2 * voters + NEGATIVES, voters + candidates);
      learn(voters, candidates, "anchors" in lesson.source, job.learningRate * (1 - slice / job.sliceCount));
    }
    yield slice;
  }
}
