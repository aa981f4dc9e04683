import type { Likelihood, Surface } from "./likelihood.js";
import type { Belief } from "./models.js";

const MAX_ITERATIONS = 100;
/** Steps are in ln α and ln β. Newton's method squares its error, so one this short ends within about 1e-8. */
const LAST_STEP = 1e-4;
const LONGEST_STEP = 2;
/** A step this short is not checked, since what it gains can be less than the likelihood's rounding error. */
const TRUSTED_STEP = 1e-2;

/** Newton's step in (ln α, ln β). Curvature is taken by its size, so the step climbs where the surface is convex too. */
function ascent({ alpha, beta }: Belief, surface: Surface): [number, number] {
  const ga = alpha * surface.da;
  const gb = beta * surface.db;
  const haa = alpha * alpha * surface.daa + ga;
  const hbb = beta * beta * surface.dbb + gb;
  const hab = alpha * beta * surface.dab;
  const angle = Math.atan2(2 * hab, haa - hbb) / 2;
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  const along = (x: number, y: number): number => {
    const step = (ga * x + gb * y) / Math.abs(haa * x * x + 2 * hab * x * y + hbb * y * y);
    return Math.max(-LONGEST_STEP, Math.min(LONGEST_STEP, step));
  };
  const [first, second] = [along(cos, sin), along(-sin, cos)];
  return [first * cos - second * sin, first * sin + second * cos];
}

/** The prior that maximises a likelihood, or null if the climb never ends or reaches a prior that is `unbounded`. */
export function maximise(
  likelihood: Likelihood,
  start: Belief,
  unbounded: (prior: Belief) => boolean,
): Belief | null {
  let prior = start;
  let surface = likelihood(prior);
  for (let iteration = 0; iteration < MAX_ITERATIONS && !unbounded(prior); iteration++) {
    const [stepA, stepB] = ascent(prior, surface);
    const length = Math.hypot(stepA, stepB);
    if (Number.isNaN(length)) return null;
    for (let share = 1; ; share /= 2) {
      const next = {
        alpha: prior.alpha * Math.exp(share * stepA),
        beta: prior.beta * Math.exp(share * stepB),
      };
      if (length < LAST_STEP) return next;
      const reached = likelihood(next);
      if (reached.value >= surface.value || share * length < TRUSTED_STEP) {
        [prior, surface] = [next, reached];
        break;
      }
    }
  }
  return null;
}
