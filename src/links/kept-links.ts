import { Outcome, type Links, type LinkSet } from "../core/links.js";
import { countOutcome, judgedTables } from "./prune.js";

/** The links that passed their threshold and survived pruning: a row per parent, best first. */
export function keptLinks(linkSet: LinkSet): Links {
  const tables = judgedTables(linkSet);
  const size = countOutcome(linkSet, Outcome.linked);
  const offsets = new Uint32Array(linkSet.candidates.offsets.length);
  const links = { offsets, items: new Uint32Array(size), scores: new Float64Array(size) };
  for (let parent = 0, filled = 0; parent + 1 < offsets.length; parent++) {
    const row: { child: number; score: number }[] = [];
    for (const table of tables) {
      for (let at = table.offsets[parent]; at < table.offsets[parent + 1]; at++) {
        if (table.outcomes[at] === Outcome.linked)
          row.push({ child: table.items[at], score: table.scores[at] });
      }
    }
    for (const { child, score } of row.sort((a, b) => b.score - a.score || a.child - b.child)) {
      links.items[filled] = child;
      links.scores[filled++] = score;
    }
    offsets[parent + 1] = filled;
  }
  return links;
}
