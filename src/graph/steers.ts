import type { Graph } from "./graph.js";
import type { Steer } from "./overlay.js";

/** The pins or promotions on a list with these seeds, newest first. Of several on one item, only the newest counts. */
export function steersOf(graph: Graph, how: "pin" | "promotion", seeds: readonly number[]): Steer[] {
  const bySeed = graph.overlay.steers[how];
  if (bySeed.size === 0) return [];
  const seen = new Set<number>();
  return [null, ...seeds]
    .flatMap((seed) => bySeed.get(seed) ?? [])
    .sort((a, b) => b.order - a.order)
    .filter(({ entity }) => !seen.has(entity) && seen.add(entity));
}

/** The seeds that have pins of their own, and first those with one that asks for `place`. */
export function seedsWithPins(graph: Graph, place: number): number[] {
  const { pin } = graph.overlay.steers;
  const seeds = [...pin.keys()].filter((seed) => seed !== null);
  const asking = seeds.filter((seed) => pin.get(seed)!.some(({ value }) => value === place));
  return [...new Set([...asking, ...seeds])];
}

/**
 * The value of the pin or promotion that `entity` has in the lists of `seed`, or undefined for none. For null, that in
 * a list with no seed, and then in the lists of each seed that has pins or promotions of its own.
 */
export function steerValues(
  graph: Graph,
  how: "pin" | "promotion",
  entity: number,
  seed: number | null,
): (number | undefined)[] {
  const bySeed = graph.overlay.steers[how];
  const newest = (each: number | null): Steer | undefined =>
    bySeed.get(each)?.findLast((steer) => steer.entity === entity);
  const general = newest(null);
  return (seed === null ? [null, ...bySeed.keys()] : [seed]).map((each) => {
    const own = newest(each);
    return (own && (!general || own.order > general.order) ? own : general)?.value;
  });
}
