import { play, type Outcome } from "./play.js";
import { Disagreement } from "./scene.js";

const topicOf = ({ failure }: Outcome): string | undefined =>
  failure instanceof Disagreement ? failure.topic : failure?.name;

/** Leaves out runs of steps, the longest first, for as long as the same promise is broken. */
export async function shrink(failed: Outcome): Promise<Outcome> {
  let shortest = failed;
  for (let run = Math.ceil(failed.steps.length / 2); run >= 1; run = run === 1 ? 0 : Math.ceil(run / 2))
    for (let end = shortest.steps.length - 1; end > 0; end = Math.min(end - run, shortest.steps.length - 1)) {
      const outcome = await play(shortest.steps.filter((_, at) => at < end - run || at >= end));
      if (topicOf(outcome) === topicOf(failed)) shortest = outcome;
    }
  return shortest;
}
