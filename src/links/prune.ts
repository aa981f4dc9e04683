import { Outcome, type JudgedRows, type LinkSet } from "../core/links.js";

export function judgedTables({ candidates, artistSums, catalogue }: LinkSet): JudgedRows[] {
  return [candidates, artistSums, catalogue];
}

/** How many candidates of all six kinds had this `Outcome`. */
export function countOutcome(linkSet: LinkSet, outcome: number): number {
  let count = 0;
  for (const { outcomes } of judgedTables(linkSet)) {
    for (let at = 0; at < outcomes.length; at++) if (outcomes[at] === outcome) count++;
  }
  return count;
}

/** Visits the candidates that passed their threshold, whether they were then pruned or not. */
function forEachPassed(
  linkSet: LinkSet,
  visit: (parent: number, child: number, table: JudgedRows, at: number) => void,
): void {
  for (const table of judgedTables(linkSet)) {
    const { offsets, items, outcomes } = table;
    for (let parent = 0; parent + 1 < offsets.length; parent++) {
      for (let at = offsets[parent]; at < offsets[parent + 1]; at++) {
        if (outcomes[at] !== Outcome.belowThreshold) visit(parent, items[at], table, at);
      }
    }
  }
}

/** The links to and from each entity, before pruning. */
export function linkCounts(linkSet: LinkSet): Uint32Array {
  const counts = new Uint32Array(linkSet.candidates.offsets.length - 1);
  forEachPassed(linkSet, (parent, child) => {
    counts[parent]++;
    counts[child]++;
  });
  return counts;
}

/** Marks the links of every entity that has fewer than `minLinks`. One pass: a pruned link still counts for its other end. */
export function prune(linkSet: LinkSet, minLinks: number): void {
  if (minLinks <= 1) return;
  const counts = linkCounts(linkSet);
  forEachPassed(linkSet, (parent, child, { outcomes }, at) => {
    if (counts[parent] < minLinks || counts[child] < minLinks) outcomes[at] = Outcome.pruned;
  });
}
