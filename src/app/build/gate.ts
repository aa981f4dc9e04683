import { totalLinks, type BuildRecord } from "../../core/build.js";
import { LINK_KIND_NAMES, LINK_KINDS } from "../../core/kinds.js";
import type { BuildSettings } from "../../core/settings/build.js";
import { usesMixture } from "../../embedding/embed-graph.js";

type Measured = Pick<BuildRecord, "linkCounts" | "quality" | "settings">;

/** A catalogue can dwarf the links that come from logs, and hide their loss, so those are also counted alone. */
const FROM_LOGS = LINK_KIND_NAMES.filter((kind) => LINK_KINDS[kind].counted);

/** Ranking among more items is harder, so quality is not compared once the links grow by more than this factor. */
const COMPARABLE_GROWTH = 1.5;

/** Another seed hides other plays. On small data that alone can move nDCG by this much, and so halve a low one. */
const NDCG_NOISE = 0.05;

function linksFromLogs({ linkCounts }: Measured): number {
  return FROM_LOGS.reduce((sum, kind) => sum + linkCounts[kind], 0);
}

function fall(
  what: string,
  before: number | null,
  after: number | null,
  allowed: number,
  noise = 0,
): string[] {
  if (before === null || after === null || before - after <= Math.max(noise, before * allowed)) return [];
  const show = (value: number): string => value.toLocaleString("en", { maximumFractionDigits: 3 });
  const lost = Math.round(100 * (1 - after / before));
  return [`${what} fell by ${lost}%, from ${show(before)} to ${show(after)}`];
}

/** The reasons not to let `next` replace `active`. */
export function gateFailures(
  active: Measured,
  next: Measured,
  { maxLinkLoss, maxQualityLoss }: Pick<BuildSettings, "maxLinkLoss" | "maxQualityLoss">,
): string[] {
  const failures = fall("links", totalLinks(active), totalLinks(next), maxLinkLoss);
  if (failures.length === 0)
    failures.push(...fall("links from logs", linksFromLogs(active), linksFromLogs(next), maxLinkLoss));
  if (totalLinks(next) > totalLinks(active) * COMPARABLE_GROWTH) return failures;
  const [before, after] = [active.quality, next.quality];
  // Two figures compare only where they were measured in the same way.
  if (before.validationMethod === after.validationMethod)
    failures.push(
      ...fall("validation nDCG", before.validationNdcg, after.validationNdcg, maxQualityLoss, NDCG_NOISE),
    );
  if (usesMixture(active.settings) === usesMixture(next.settings))
    failures.push(
      ...fall("reconstruction MAP", before.reconstructionMap, after.reconstructionMap, maxQualityLoss),
    );
  return failures;
}
