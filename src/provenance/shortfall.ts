import { bisect } from "../core/bisect.js";
import type { EvidenceSource } from "../core/links.js";
import { modelOf, type Belief } from "../links/models.js";
import type { CountedChild } from "./explanation.js";

/** Past this, "so many more" is no longer advice. */
const MOST_HITS_SUGGESTED = 1e7;

/**
 * The fewest more hits with which a track's score `isEnough`, under the same prior, or null if none will do. More
 * spins fall in the same days, and more listeners are among the seed's own. A completion is a new start too.
 */
export function moreHitsNeeded(
  { hits, exposure }: Pick<CountedChild, "hits" | "exposure">,
  { source, prior, scoreQuantile }: { source: EvidenceSource; prior: Belief; scoreQuantile: number },
  isEnough: (score: number) => boolean,
): number | null {
  const model = modelOf(source);
  const suffices = (more: number): boolean => {
    const posterior = model.posterior(
      prior,
      hits + more,
      source === "completions" ? exposure + more : exposure,
    );
    return isEnough(model.quantile(posterior, scoreQuantile));
  };
  const most = source === "spins" || source === "completions" ? MOST_HITS_SUGGESTED : exposure - hits;
  return suffices(most) ? bisect(1, most, suffices) : null;
}
