import type { Graph } from "./graph.js";

/** Whether the lists of `seed`, or all lists, have a block on the entity or on one of its performers. */
export function hasBlock(graph: Graph, entity: number, seed: number | null): boolean {
  const blocked = graph.overlay.blocks.get(seed);
  if (!blocked) return false;
  return blocked.has(entity) || graph.performers(entity).some((artist) => blocked.has(artist));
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
  const blocking = [...new Set(seeds)].filter((seed) => graph.overlay.blocks.has(seed));
  return (entity) => isBlocked(graph, entity) || blocking.some((seed) => hasBlock(graph, entity, seed));
}

/** All that editors keep out of every list. */
export function blockedEntities(graph: Graph): number[] {
  const blocked = [...(graph.overlay.blocks.get(null) ?? [])];
  return [...new Set([...blocked, ...blocked.flatMap((entity) => graph.tracksBy(entity))])];
}
