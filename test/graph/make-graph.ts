import type { EntityDetails } from "../../src/core/entities.js";
import { Graph } from "../../src/graph/graph.js";
import { KINDS, type Kind } from "../../src/core/kinds.js";
import { rowsFrom } from "../../src/core/rows.js";
import { amend, type Changes } from "./amend.js";

export interface Sketch {
  kind: Kind;
  key: string;
  name?: string;
  plays?: number;
  by?: string[];
  details?: EntityDetails;
  at?: [number, number];
  /** Children's keys, to scores. */
  links?: Record<string, number>;
}

/** A small build of rank 2 whose keys are unique across kinds. */
export function makeGraph(sketches: Sketch[]) {
  const sorted = KINDS.flatMap((kind) =>
    sketches.filter((each) => each.kind === kind).sort((a, b) => (a.key < b.key ? -1 : 1)),
  );
  const indexes = new Map(sorted.map(({ key }, entity) => [key, entity]));
  const index = (key: string) => indexes.get(key)!;
  const links = sorted.map(({ links = {} }) =>
    Object.entries(links)
      .map(([key, score]) => ({ entity: index(key), score }))
      .sort((a, b) => b.score - a.score || a.entity - b.entity),
  );
  const before = (at: number) => sorted.filter(({ kind }) => KINDS.indexOf(kind) < at).length;
  const graph = new Graph({
    entities: {
      kindOffsets: Uint32Array.from({ length: KINDS.length + 1 }, (_, at) => before(at)),
      keys: sorted.map(({ key }) => key),
      names: sorted.map(({ key, name }) => name ?? key),
      plays: Float64Array.from(sorted, ({ plays }) => plays ?? 1),
      performers: rowsFrom(sorted.map(({ by = [] }) => by.map(index))),
      songs: Uint32Array.from(sorted.keys()),
      details: sorted.map(({ details }) => details ?? null),
    },
    links: {
      ...rowsFrom(links.map((row) => row.map(({ entity }) => entity))),
      scores: Float64Array.from(links.flat(), ({ score }) => score),
    },
    embedding: { rank: 2, vectors: Float32Array.from(sorted.flatMap(({ at }) => at ?? [0, 0])) },
    registry: new Map(),
  });
  return {
    graph,
    index,
    keys: (found: readonly { entity: number }[]) => found.map(({ entity }) => graph.key(entity)),
    amended: (changes?: Changes) => amend(graph, changes),
  };
}
