import { HorotoneError } from "../core/errors.js";
import { Outcome, type LinkSet } from "../core/links.js";
import type { LinkSettings } from "../core/settings/links.js";
import { countOutcome, linkCounts } from "./prune.js";

function whyNoLinks(linkSet: LinkSet, settings: LinkSettings, hasListeners: boolean): string | undefined {
  const { candidates, artistSums, catalogue } = linkSet;
  // Catalogue links alone make a build only where no plays were given.
  const tables = candidates.items.length > 0 || hasListeners ? [candidates, artistSums] : [catalogue];
  const some = (outcome: number): boolean => tables.some(({ outcomes }) => outcomes.includes(outcome));
  if (some(Outcome.linked)) return undefined;
  if (some(Outcome.pruned)) {
    const counts = linkCounts(linkSet);
    const linked = counts.filter((count) => count > 0).length;
    const enough = counts.filter((count) => count >= settings.minLinks).length;
    return (
      `pruning removed them all. A link needs ${settings.minLinks} links at each end, and only ${enough} of the ` +
      `${linked} linked entities have that many. Lower --min-links; 0 prunes nothing.`
    );
  }
  if (candidates.items.length > 0) {
    return (
      `none of the ${candidates.items.length} candidates scores above percentile ${settings.trackPercentile} of its ` +
      "station, because the best scores tie or a station has one track. Pass --keep-ties true to link those."
    );
  }
  return hasListeners
    ? `no artist has ${settings.minSeedListeners} or more listeners, of whom several share something else that has as many. ` +
        "Add listeners, or lower --min-seed-listeners, which lets lists show what a few people played."
    : "the inputs hold no plays inside the window, and no station with a format or artist with a genre.";
}

/** Refuses a link set that leaves nothing to train on, and names the stage that emptied it. */
export function requireLinks(linkSet: LinkSet, settings: LinkSettings, hasListeners: boolean): void {
  const reason = whyNoLinks(linkSet, settings, hasListeners);
  if (reason !== undefined) throw new HorotoneError("NO_LINKS", `No links are left: ${reason}`);
}

/** What pruning took, for the build's report. Undefined if it took nothing. */
export function pruningNote(linkSet: LinkSet, { minLinks }: LinkSettings): string | undefined {
  const [linked, pruned] = [Outcome.linked, Outcome.pruned].map((outcome) => countOutcome(linkSet, outcome));
  if (pruned === 0) return undefined;
  const { outcomes } = linkSet.candidates;
  const emptied = outcomes.includes(Outcome.pruned) && !outcomes.includes(Outcome.linked);
  return (
    `Pruning removed ${pruned} of ${pruned + linked} links${emptied ? ", and every link to a track is among them" : ""}: ` +
    `a link needs ${minLinks} links at each end. Lower --min-links to keep more.`
  );
}
