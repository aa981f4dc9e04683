import type { Graph } from "../core/graph.js";
import type { Contribution } from "../core/recommender.js";
import type { Candidate } from "./select.js";

export function label(graph: Graph, entity: number): string {
  return graph.kind(entity) === "Track" ? `“${graph.name(entity)}”` : graph.name(entity);
}

function directly(graph: Graph, seed: number): string {
  const name = graph.name(seed);
  switch (graph.kind(seed)) {
    case "Station":
      return `in rotation on ${name}`;
    case "Artist":
      return `does well with listeners of ${name}`;
    default:
      return `listed under ${name}`;
  }
}

function through(graph: Graph, seed: number, via: number, item: number): string {
  const [from, between] = [label(graph, seed), label(graph, via)];
  if (graph.provisional(seed) && graph.kind(via) !== "Artist")
    return `Tied to ${from}, a new addition, through ${between}`;
  if (graph.kind(via) === "Station") {
    return graph.kind(seed) === "Format"
      ? `Plays on ${between}, a ${from} station`
      : `Plays on ${between}, as does ${from}`;
  }
  if (graph.kind(via) === "Genre") return `In the genre ${between}, as is ${from}`;
  const byVia = graph.performers(item).includes(via);
  if (graph.performers(seed).includes(via))
    return byVia ? `By ${between}, as is ${from}` : `Played by listeners of ${between}, who performs ${from}`;
  if (!byVia) return `Tied to ${from} through ${between}`;
  const kind = graph.kind(seed);
  return `By ${between}, who ${kind === "Genre" ? "is listed under" : kind === "Station" || kind === "Format" ? "plays on" : "is often played with"} ${from}`;
}

/** One contribution in words, telling a stored link from a path and from mere closeness. */
export function contributionText(
  graph: Graph,
  item: number,
  { seed, basis, via, amount }: Contribution,
): string {
  if (basis === "popularity") return "Popular in the catalogue";
  const name = label(graph, seed);
  if (amount < 0) return `Held back by its tie to ${name}`;
  if (graph.overlay.addedLinks.get(seed)?.some(({ entity }) => entity === item)) {
    if (!graph.provisional(item) && !graph.provisional(seed)) return `Linked to ${name} by an editor`;
    return graph.performers(item).includes(seed)
      ? `New from ${name}`
      : `Added by an editor, with a link from ${name}`;
  }
  if (basis !== "link" && basis !== "factors" && graph.performers(item).includes(seed)) return `By ${name}`;
  switch (basis) {
    case "link":
      return `Directly linked: ${directly(graph, seed)}`;
    case "path":
      return through(graph, seed, via!, item);
    case "evidence":
      return `Often played along with ${name}`;
    case "closeness":
      return `Close to ${name} in the embedding`;
    case "factors":
      return `Similar to ${name} by matrix factorisation`;
  }
}

/** Why an item is on a list, in one sentence. */
export function reasonText(graph: Graph, item: Candidate, contributions: readonly Contribution[]): string {
  if (item.pinnedAt !== undefined) return "Pinned by an editor.";
  if (item.fallback || contributions.length === 0)
    return "Fallback: nothing ties it to the seeds, so it is ranked by popularity.";
  const [main] = contributions;
  const others = new Set(
    contributions.filter(({ seed, amount }) => seed !== main.seed && amount > 0).map(({ seed }) => seed),
  ).size;
  const support =
    others === 0 ? "" : `, with support from ${others} other ${others === 1 ? "seed" : "seeds"}`;
  return `${item.boost === undefined ? "" : "Promoted by an editor. "}${contributionText(graph, item.entity, main)}${support}.`;
}
