import type { EntityDetails } from "../core/entities.js";
import type { Graph } from "./graph.js";

/** What the inputs say of the tracks' ratings and markets, taken together. */
export interface Rights {
  anyRated: boolean;
  anyAvailableEverywhere: boolean;
  markets: Set<string>;
}

function include(rights: Rights, details: EntityDetails | null): void {
  rights.anyRated ||= details?.explicit !== undefined;
  rights.anyAvailableEverywhere ||= details?.markets === undefined;
  for (const market of details?.markets ?? []) rights.markets.add(market);
}

/** The tracks of a build are read once. Each set of editorial rules adds only the tracks that it touches. */
function gather(graph: Graph): Rights {
  if (graph === graph.asBuilt) {
    const rights = { anyRated: false, anyAvailableEverywhere: false, markets: new Set<string>() };
    graph.eachOfKind("Track", (track) => include(rights, graph.details(track)));
    return rights;
  }
  const rights = structuredClone(graph.asBuilt.once(gather));
  for (const [entity, details] of graph.overlay.details)
    if (graph.kind(entity) === "Track") include(rights, details);
  return rights;
}

export function rightsOf(graph: Graph): Rights {
  return graph.once(gather);
}
