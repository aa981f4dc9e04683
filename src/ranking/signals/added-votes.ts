import type { RankedKind, VoteRows } from "../../core/ranker-model.js";
import type { Graph } from "../../graph/graph.js";
import { addedLinks, formerMembers, type AddedLink } from "../../graph/links.js";
import { eachVote, rowLength, singleRow } from "./vote-rows.js";

/** An added member of a station or genre is as strong as the one at this place on its roster. */
const ADDED_PLACE = 10;
/** A link of strength 1 has this many times the vote of one of strength 0.5, and one of strength 0 as many times less. */
const STRENGTH_REACH = 3;

/** What multiplies the vote of an added link. Only the strength that an editor chose moves it from 1. */
export function voteOf({ origin, strength }: AddedLink): number {
  return origin === "link" ? STRENGTH_REACH ** (2 * strength - 1) : 1;
}

/** A group's roster with the members that editors added or removed, as row 0; or undefined where it has none. */
export function amendedRoster(
  graph: Graph,
  rosters: VoteRows,
  group: number,
  kind: RankedKind,
): VoteRows | undefined {
  const added = addedLinks(graph, group, "children").filter(({ child }) => graph.kind(child) === kind);
  const removed = formerMembers(graph, group);
  if (added.length === 0 && !removed?.size) return undefined;
  const place = Math.min(ADDED_PLACE, rowLength(rosters, group));
  const rival = place === 0 ? 1 : rosters.strengths[rosters.offsets[group] + place - 1];
  const votes = added.map((link) => ({ entity: link.child, strength: rival * voteOf(link) }));
  eachVote(rosters, group, (entity, strength) => {
    const isRemoved = removed && graph.asBuilt.artistsOf(entity).some((artist) => removed.has(artist));
    if (!isRemoved) votes.push({ entity, strength });
  });
  return singleRow(votes);
}
