import { vectorOf, type Embedding } from "../core/embedding.js";
import { HorotoneError } from "../core/errors.js";
import { noProgress, type Progress } from "../core/progress.js";
import { isInsideBall, keepInsideBall } from "../math/ball.js";
import { seededRandom } from "../math/random.js";
import { runThreads } from "./threads.js";
import { recipeFor, type TrainerOptions, type TrainingGraph } from "./trainer-options.js";
import { countLinks, layOutJob } from "./training-job.js";
import { trainSlices } from "./training-slices.js";

/** Points begin within this of the origin on each axis, as in Nickel & Kiela. */
const START_SPREAD = 0.001;
/** A thread must have about this many steps to take to be worth starting. */
const MIN_STEPS_PER_THREAD = 500_000;
/** With fewer points each, threads spend their time taking cache lines from one another. */
const MIN_POINTS_PER_THREAD = 500;

function demand(holds: boolean, message: string): void {
  if (!holds) throw new HorotoneError("BAD_USER_INPUT", message);
}

function isAmount(value: number): boolean {
  return value >= 0 && value < Infinity;
}

/** The kernel trusts every index that it is given. */
function checkGraph({ pointCount, groups, start, mobility }: TrainingGraph, rank: number): void {
  const isPoint = (point: number): boolean => point < pointCount;
  for (const { anchors, targets, weights, pool } of groups) {
    demand(
      anchors.length === targets.length,
      `A group has ${anchors.length} anchors but ${targets.length} targets.`,
    );
    demand(anchors.every(isPoint) && targets.every(isPoint), `Links must join points below ${pointCount}.`);
    demand(
      !weights || (weights.length === anchors.length && weights.every(isAmount)),
      "Each link needs one finite weight of 0 or more.",
    );
    demand(
      !pool || (pool.start >= 0 && pool.start < pool.end && pool.end <= pointCount),
      `A pool must be a range of the ${pointCount} points.`,
    );
  }
  demand(
    !mobility || (mobility.length === pointCount && mobility.every(isAmount)),
    "Each point needs one finite mobility of 0 or more.",
  );
  if (!start) return;
  demand(
    start.length === pointCount * rank,
    `Expected ${pointCount * rank} starting coordinates, not ${start.length}.`,
  );
  for (let point = 0; point < pointCount; point++) {
    demand(
      isInsideBall(vectorOf({ rank, vectors: start }, point)),
      "Every starting point must be inside the ball.",
    );
  }
}

/**
 * Embeds a graph in the Poincaré ball. Threads share the points without locks, so only a run on one thread is
 * reproducible from its seed. Every point of the result is finite and inside the ball.
 */
export async function trainPoints(
  graph: TrainingGraph,
  options: TrainerOptions = {},
  progress: Progress = noProgress,
): Promise<Embedding> {
  const linkCount = countLinks(graph.groups);
  const recipe = recipeFor(options, linkCount);
  const { rank } = recipe;
  checkGraph(graph, rank);
  const random = seededRandom(recipe.seed);
  const vectors =
    graph.start?.slice() ??
    new Float32Array(graph.pointCount * rank).map(() => (2 * random() - 1) * START_SPREAD);
  const embedding = { rank, vectors };
  if (linkCount === 0 || graph.mobility?.every((mobility) => mobility === 0)) return embedding;

  const useful = Math.min(
    ((recipe.burnIn + recipe.epochs) * linkCount) / MIN_STEPS_PER_THREAD,
    graph.pointCount / MIN_POINTS_PER_THREAD,
  );
  const job = layOutJob(
    graph,
    { ...recipe, threads: Math.min(recipe.threads, Math.max(1, Math.floor(useful))) },
    random,
  );
  for (let point = 0; point < graph.pointCount; point++)
    job.points.set(vectorOf(embedding, point), point * job.stride);
  await runThreads(job, trainSlices(job, 0), progress);
  for (let point = 0; point < graph.pointCount; point++) {
    vectors.set(
      keepInsideBall(job.points.subarray(point * job.stride, point * job.stride + rank)),
      point * rank,
    );
  }
  return embedding;
}
