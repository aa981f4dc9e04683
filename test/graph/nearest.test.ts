import { describe, expect, it } from "vitest";
import { KINDS, type Kind } from "../../src/core/kinds.js";
import { distance } from "../../src/math/ball.js";
import { nearest, type NearEntity } from "../../src/graph/nearest.js";
import { embedded, simulatedSpins } from "../embedding/radio.js";
import { amend } from "./amend.js";

const built = await embedded(simulatedSpins(), { epochs: 20 });
const last = built.count - 1;
const query = built.vector(last);
const graph = amend(built, (editor) => {
  for (const kind of ["Track", "Artist", "Track"] as const)
    editor.add({ kind, key: "new", name: "New" }, [{ entity: last, weight: 1 }]);
});

function scan(kind: Kind): NearEntity[] {
  return Array.from({ length: graph.count }, (_, entity) => ({
    entity,
    distance: distance(query, graph.vector(entity)),
  }))
    .filter(({ entity }) => graph.kind(entity) === kind)
    .sort((a, b) => a.distance - b.distance);
}

describe("nearest", () => {
  it.each(KINDS)("matches a full scan of every %s, provisional ones included", (kind) => {
    expect(nearest(graph, query, { kind, limit: 50 })).toEqual(scan(kind).slice(0, 50));
  });

  it("filters before the limit, and its pages join up", () => {
    const accept = (entity: number): boolean => entity % 2 === (graph.count - 1) % 2;
    const joined: NearEntity[] = [];
    for (let page = 0; page < 40; page++)
      joined.push(...nearest(graph, query, { kind: "Track", limit: 1 + page, accept, after: joined.at(-1) }));
    expect(joined).toEqual(scan("Track").filter(({ entity }) => accept(entity)));
  });
});
