import type { LinkGroup, TrainingGraph } from "../../src/embedding/trainer-options.js";

export type Pair = [anchor: number, target: number];

export function groupOf(pairs: Pair[]): LinkGroup {
  return {
    anchors: Uint32Array.from(pairs, ([anchor]) => anchor),
    targets: Uint32Array.from(pairs, ([, target]) => target),
  };
}

export function graphOf(pairs: Pair[]): TrainingGraph {
  return {
    pointCount: pairs.reduce((most, pair) => Math.max(most, ...pair), 0) + 1,
    groups: [groupOf(pairs)],
  };
}

/** Each node of a tree with four children to a node, paired with each of its ancestors. The root is 0. */
export function treeClosure(count: number): Pair[] {
  const pairs: Pair[] = [];
  for (let node = 1; node < count; node++) {
    for (let above = node; above > 0;) pairs.push([node, (above = (above - 1) >> 2)]);
  }
  return pairs;
}
