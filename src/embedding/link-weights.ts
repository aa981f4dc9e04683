import { kindRange } from "../core/entities.js";
import { LINK_KINDS } from "../core/kinds.js";
import type { Links } from "../core/links.js";
import { sum } from "../math/arrays.js";
import type { Evidence } from "./evidence.js";

/** A score is divided by this power of the child's popularity, or a hit would be every parent's nearest child. */
const POPULARITY_POWER = 0.3;
/** The result is raised to this power, which sets a parent's best links well apart from its others. */
const CONTRAST = 2.5;
/** Added to every weight, whose mean is 1. A point that is hardly ever drawn stays near the origin, and so near everything. */
const LEAST_WEIGHT = 0.1;
const CATALOGUE_WEIGHT = 1;
/** Lets links whose scores are all 0 share equally. */
const TINY = 1e-100;

/** Shares out each parent's `amount` by `value`: once among its links to tracks, and once among its other links. */
function shareOut(
  { offsets, items }: Links,
  firstTrack: number,
  amounts: Float64Array,
  value: (at: number) => number,
): Float64Array {
  const shares = new Float64Array(items.length);
  amounts.forEach((amount, parent) => {
    const totals = [0, 0];
    for (let at = offsets[parent]; at < offsets[parent + 1]; at++) {
      shares[at] = value(at) + TINY;
      totals[Number(items[at] >= firstTrack)] += shares[at];
    }
    for (let at = offsets[parent]; at < offsets[parent + 1]; at++)
      shares[at] *= amount / totals[Number(items[at] >= firstTrack)];
  });
  return shares;
}

/**
 * How often training draws each link, aligned with `links.items`. A station or seed artist weighs as the root of its
 * plays, and shares that among its children by how much better they score there than their popularity explains.
 */
export function linkWeights({ entities, links, linkSet: { candidates } }: Evidence): Float32Array {
  const { offsets, items, scores } = links;
  const firstTrack = kindRange(entities, "Track").start;
  const plays = new Float64Array(firstTrack).map((_, parent) =>
    sum(candidates.hits.subarray(candidates.offsets[parent], candidates.offsets[parent + 1])),
  );
  const popularity = new Float64Array(entities.keys.length).fill(1);
  shareOut(links, firstTrack, plays, (at) => scores[at]).forEach(
    (share, at) => (popularity[items[at]] += share),
  );
  const discounts = popularity.map((value) => value ** -POPULARITY_POWER);
  const shares = shareOut(
    links,
    firstTrack,
    plays.map(Math.sqrt),
    (at) => (scores[at] * discounts[items[at]]) ** CONTRAST,
  );

  const mean = sum(shares) / shares.reduce((count, share) => count + Number(share > 0), 0);
  const weights = new Float32Array(shares.length).map((_, at) => LEAST_WEIGHT + shares[at] / (mean || 1));
  for (const { parent } of Object.values(LINK_KINDS).filter(({ counted }) => !counted)) {
    const { start, end } = kindRange(entities, parent);
    weights.fill(CATALOGUE_WEIGHT, offsets[start], offsets[end]);
  }
  return weights;
}
