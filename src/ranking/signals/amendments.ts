import { cached } from "../../core/cached.js";
import type { Graph } from "../../graph/graph.js";
import type { RankedKind, VoteRows } from "../../core/ranker-model.js";
import { eachVote, rowLength, singleRow } from "./vote-rows.js";

/** An added member of a station or genre is as strong as the one at this place on its roster. */
const ADDED_PLACE = 10;

/** What editors and new releases have added since the build. */
export interface Additions {
  /** By parent: added links, and an artist's provisional or re-credited tracks. */
  children: Map<number, number[]>;
  /** By child: added links. */
  parents: Map<number, number[]>;
}

const additionsByGraph = new WeakMap<Graph, Additions>();

export function additionsOf(graph: Graph): Additions {
  return cached(additionsByGraph, graph, () => {
    const children = new Map<number, number[]>();
    const parents = new Map<number, number[]>();
    const addChild = (parent: number, child: number): void => {
      const list = cached(children, parent, () => []);
      if (!list.includes(child)) list.push(child);
    };
    for (const [parent, links] of graph.overlay.addedLinks) {
      for (const { entity } of links) {
        addChild(parent, entity);
        cached(parents, entity, () => []).push(parent);
      }
    }
    const provisional = graph.overlay.provisional.map((_, at) => graph.builtCount + at);
    for (const track of [...provisional, ...graph.overlay.performers.keys()]) {
      for (const artist of graph.performers(track)) addChild(artist, track);
    }
    return { children, parents };
  });
}

/** The artists behind a track, or the entity itself. */
export function artistsBehind(graph: Graph, entity: number): Iterable<number> {
  return graph.kind(entity) === "Track" ? graph.performers(entity) : [entity];
}

/** A group's roster with the overlay's additions and removals, as row 0; or undefined where it has none. */
export function amendedRoster(
  graph: Graph,
  rosters: VoteRows,
  group: number,
  kind: RankedKind,
): VoteRows | undefined {
  const added = additionsOf(graph)
    .children.get(group)
    ?.filter((entity) => graph.kind(entity) === kind);
  const removed = graph.overlay.removedLinks.get(group);
  if (!added?.length && !removed) return undefined;
  const place = Math.min(ADDED_PLACE, rowLength(rosters, group));
  const addedStrength = place === 0 ? 1 : rosters.strengths[rosters.offsets[group] + place - 1];
  const votes = (added ?? []).map((entity) => ({ entity, strength: addedStrength }));
  eachVote(rosters, group, (entity, strength) => {
    const isRemoved = removed && [...artistsBehind(graph, entity)].some((artist) => removed.has(artist));
    if (!isRemoved) votes.push({ entity, strength });
  });
  return singleRow(votes);
}
