import type { Graph } from "./graph.js";

/** With more seeds that have blocks of their own, joining the blocks is quicker than asking each seed about each item. */
const FEW_SETS = 8;

function covers(graph: Graph, blocked: ReadonlySet<number>, entity: number): boolean {
  return blocked.has(entity) || graph.performers(entity).some((artist) => blocked.has(artist));
}

/** Whether the lists of `seed`, or all lists, have a block on the entity or on one of its performers. */
export function hasBlock(graph: Graph, entity: number, seed: number | null): boolean {
  const blocked = graph.overlay.blocks.get(seed);
  return blocked !== undefined && covers(graph, blocked, entity);
}

/** Whether `entity` must not be recommended, at all or from `seed`. One that was merged into another never is. */
export function isBlocked(graph: Graph, entity: number, seed?: number): boolean {
  return (
    graph.survivor(entity) !== entity ||
    hasBlock(graph, entity, null) ||
    (seed !== undefined && hasBlock(graph, entity, seed))
  );
}

/** `isBlocked` for a list with many seeds. */
export function blockTest(graph: Graph, seeds: readonly number[]): (entity: number) => boolean {
  const own = [...new Set(seeds)].flatMap((seed) => graph.overlay.blocks.get(seed) ?? []);
  const sets = own.length > FEW_SETS ? [new Set(own.flatMap((blocked) => [...blocked]))] : own;
  return (entity) => isBlocked(graph, entity) || sets.some((blocked) => covers(graph, blocked, entity));
}

/**
 * The entities that `graph` keeps out of every list and `other`, a graph of the same build, would recommend. They are
 * entities of `graph`. An artist that both block is passed over, so the work does not grow with her tracks.
 */
export function blockedOnlyIn(graph: Graph, other: Graph): number[] {
  const blocked = [...(graph.overlay.blocks.get(null) ?? [])];
  const isFreeInOther = (entity: number | undefined): boolean =>
    entity !== undefined && !isBlocked(other, entity);
  const newly = blocked.filter((entity) =>
    graph.builtMembers(entity).some((member) => isFreeInOther(other.survivor(member))),
  );
  const credited = [...other.overlay.performers.keys()].flatMap(
    (track) => graph.counterpart(other, track) ?? [],
  );
  const suspects = [
    blocked,
    credited,
    [...graph.overlay.performers.keys()],
    ...newly.map((entity) => graph.tracksBy(entity)),
  ];
  return [...new Set(suspects.flat())].filter(
    (entity) =>
      graph.survivor(entity) === entity &&
      hasBlock(graph, entity, null) &&
      isFreeInOther(other.counterpart(graph, entity)),
  );
}
