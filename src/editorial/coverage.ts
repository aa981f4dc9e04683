import type { Graph } from "../graph/graph.js";
import type { ActionOf, Target } from "./rule.js";
import { builtOfKind, resolve, resolveParts } from "./targets.js";

/** A split rule as it stands in one build. */
export interface Split {
  alias: string;
  /** The entity that it splits. */
  whole: number;
  /** The entity that the alias has become, if this build made the split. */
  part: number | undefined;
}

/** Ingest names a split-off entity by its alias, and a split-off track keeps its artists. */
function findPart(graph: Graph, whole: number, alias: string): number | undefined {
  const { entities } = graph.data;
  const candidates =
    graph.kind(whole) === "Track"
      ? Array.from(graph.performers(whole)).flatMap((artist) => graph.tracksBy(artist))
      : builtOfKind(graph.data, "Artist");
  return candidates.find((entity) => entity !== whole && entities.names[entity] === alias);
}

/** Undone splits count too, since a build may have been made with one. */
export function locateSplits(graph: Graph, actions: readonly ActionOf<"split">[]): Split[] {
  return actions.flatMap(({ entity, alias }) => {
    const whole = resolve(graph, entity);
    return whole === undefined ? [] : { alias, whole, part: findPart(graph, whole, alias) };
  });
}

/** Every entity of this build that holds some of what the target was when its rule was made. */
export function holders(graph: Graph, target: Target, splits: readonly Split[]): number[] {
  const found = resolveParts(graph, target);
  const isMissing = found.length === 0;
  for (const { alias, whole, part } of splits) {
    if (part !== undefined && found.includes(whole) && target.aliases?.includes(alias))
      found.push(graph.survivor(part));
    const isUnsplit =
      isMissing && part === undefined && alias === target.name && graph.kind(whole) === target.kind;
    if (isUnsplit && graph.details(whole)?.aliases?.includes(alias)) found.push(whole);
  }
  return found;
}

/** What a block on this target keeps out: its holders and, for an artist, every track that they perform on. */
export function covered(graph: Graph, target: Target, splits: readonly Split[]): number[] {
  const found = holders(graph, target, splits);
  return target.kind === "Artist" ? found.concat(found.flatMap((artist) => graph.tracksBy(artist))) : found;
}
