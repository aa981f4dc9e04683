import { setImmediate as nextTurn } from "node:timers/promises";
import { KINDS } from "../core/kinds.js";
import type { Graph } from "./graph.js";
import { parentRows } from "./links.js";
import { builtNameIndexes } from "./lookup.js";
import { ballIndexOf } from "./nearest.js";
import { squaredNorms } from "./space.js";

function* indexes(graph: Graph): Generator {
  yield graph.once(squaredNorms);
  yield graph.once(parentRows);
  yield graph.tracksBy(0);
  for (const kind of KINDS) {
    yield ballIndexOf(graph, kind);
    yield* builtNameIndexes(graph, kind);
  }
}

/** Makes every index of a build, which no request should wait for, and lets requests through between them. */
export async function warmIndexes({ asBuilt }: Graph): Promise<void> {
  for (const _ of indexes(asBuilt)) await nextTurn();
}
