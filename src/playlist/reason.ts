import type { Graph } from "../graph/graph.js";
import { addedLink, isLinked } from "../graph/links.js";
import type { Contribution } from "../ranking/recommender.js";
import type { ListItem } from "./select.js";

/** Nearly every seed gives an item some vote. One counts as support from this share of the largest. */
const SUPPORT_SHARE = 0.25;

function byLink(graph: Graph, seed: number): string {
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

function byEvidence(graph: Graph, seed: number): string {
  const name = graph.label(seed);
  switch (graph.kind(seed)) {
    case "Format":
      return `Plays on ${name} stations`;
    case "Station":
      return `Plays on ${name}`;
    case "Genre":
      return `In the genre ${name}`;
    default:
      return `Played along with ${name}`;
  }
}

function byPath(graph: Graph, seed: number, via: number, item: number): string {
  const [from, between] = [graph.label(seed), graph.label(via)];
  const viaKind = graph.kind(via);
  if (graph.isProvisional(seed) && viaKind !== "Artist")
    return `Tied to ${from}, a new addition, through ${between}`;
  if (viaKind !== "Genre" && !graph.isProvisional(item) && addedLink(graph, via, item))
    return `Tied to ${from} through ${between}, where an editor linked it`;
  const isViaItsArtist = graph.performers(item).includes(via);
  if (graph.performers(seed).includes(via)) {
    return isViaItsArtist
      ? `By ${between}, as is ${from}`
      : `Played by listeners of ${between}, who performs ${from}`;
  }
  // A track also votes through its artists, so only a link shows that the track itself is on the path.
  const isItself = graph.kind(seed) !== "Track" || isLinked(graph, via, seed);
  const source = isItself ? from : `an artist of ${from}`;
  if (viaKind === "Station") return `Plays on ${between}, as does ${source}`;
  if (viaKind === "Genre") return `In the genre ${between}, as is ${source}`;
  return isViaItsArtist && !graph.isProvisional(seed)
    ? `By ${between}, who is played along with ${source}`
    : `Tied to ${from} through ${between}`;
}

/** One contribution in words, telling a stored link from a path and from mere closeness. */
export function contributionText(
  graph: Graph,
  item: number,
  { seed, basis, via, amount }: Contribution,
): string {
  if (basis === "popularity") return "Ranked by popularity";
  const name = graph.label(seed);
  if (amount < 0) return `Held back by its tie to ${name}`;
  const isOwn = graph.performers(item).includes(seed);
  switch (basis) {
    case "link":
      if (!addedLink(graph, seed, item)) return `Directly linked: ${byLink(graph, seed)}`;
      if (!graph.isProvisional(item) && !graph.isProvisional(seed)) return `Linked to ${name} by an editor`;
      return isOwn ? `New from ${name}` : `Added by an editor, with a link from ${name}`;
    case "path":
      return isOwn ? `By ${name}` : byPath(graph, seed, via!, item);
    case "evidence":
      return isOwn ? `By ${name}` : byEvidence(graph, seed);
    case "closeness":
      return `Close to ${name} in the embedding`;
    case "factors":
      return `Similar to ${name} by matrix factorisation`;
  }
}

/** Why an item is on a list, in one sentence. `contributions` come largest first. */
export function reasonText(graph: Graph, item: ListItem, contributions: readonly Contribution[]): string {
  if (item.pinnedAt !== undefined) return "Pinned by an editor.";
  if (item.fallback || contributions.length === 0)
    return "Fallback: no liked seed votes for it, so it is ranked by popularity.";
  const [largest] = contributions;
  // It is "mere" closeness only if the same seed has no evidence for the item.
  const main = contributions.find(({ seed, basis }) => seed === largest.seed && basis !== "closeness");
  const supporters = contributions.filter(({ amount }) => amount >= SUPPORT_SHARE * largest.amount);
  const others = new Set(supporters.map(({ seed }) => seed)).size - 1;
  const support = others > 0 ? `, with support from ${others} other ${others === 1 ? "seed" : "seeds"}` : "";
  const promotion = item.boost === undefined ? "" : "Promoted by an editor. ";
  return `${promotion}${contributionText(graph, item.entity, main ?? largest)}${support}.`;
}
