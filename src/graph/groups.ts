import { cached } from "../core/cached.js";
import type { Kind } from "../core/kinds.js";
import { rowOf } from "../core/rows.js";
import { derivedKey } from "../text/names.js";
import type { Graph } from "./graph.js";
import { linksFrom, parentRows } from "./links.js";
import { findByName } from "./lookup.js";

function groupKind(graph: Graph, entity: number): Kind {
  return graph.kind(entity) === "Station" ? "Format" : "Genre";
}

/** The formats or genres that the build links to one of its own entities. */
export function groupsInBuild({ asBuilt }: Graph, entity: number): number[] {
  const parents = rowOf(asBuilt.once(parentRows), entity);
  return Array.from(parents).filter((parent) => asBuilt.kind(parent) === groupKind(asBuilt, entity));
}

/** The same for an entity and then for those merged into it, with merges of the groups followed. */
export function builtGroups(graph: Graph, entity: number): number[] {
  const groups = graph.builtMembers(entity).flatMap((member) => groupsInBuild(graph, member));
  return [...new Set(groups.map((group) => graph.survivor(group)))];
}

/** The genre that an editor set, or else `builtGroups`. A link that an editor added does not count. */
export function primaryGroups(graph: Graph, entity: number): number[] {
  const chosen = graph.overlay.genres.get(entity);
  return chosen === undefined ? builtGroups(graph, entity) : chosen === null ? [] : [chosen];
}

/** The artists whom an editor has given another primary genre than the build's, or none. */
export function artistsWithCorrectedGenre(graph: Graph): ReadonlySet<number> {
  const differs = (artist: number): boolean =>
    primaryGroups(graph, artist)[0] !== builtGroups(graph, artist)[0];
  return new Set([...graph.overlay.genres.keys()].filter(differs));
}

/** A station's format, or the primary genre of an artist or track. A track without its own has its lead artist's. */
export function groupOf(graph: Graph, entity: number): number | undefined {
  if (graph.kind(entity) === "Track") {
    const [listed] = graph.details(entity)?.genres ?? [];
    const [lead] = graph.performers(entity);
    const own = listed === undefined ? null : genreListedAs(graph, listed);
    return own ?? (lead === undefined ? undefined : groupOf(graph, lead));
  }
  const filter = { kind: groupKind(graph, entity), includeBlocked: true, limit: 1 };
  return primaryGroups(graph, entity)[0] ?? linksFrom(graph, entity, "parents", filter)[0]?.parent;
}

function listedGenres(): Map<string, number | null> {
  return new Map();
}

/** The genre that a catalogue means by this name, whatever it is called today. Null if it is nobody's primary one. */
function genreListedAs(graph: Graph, name: string): number | null {
  return cached(graph.once(listedGenres), name, () => {
    const genre = graph.find({ kind: "Genre", key: derivedKey("Genre", name) });
    return genre ?? findByName(graph, "Genre", name) ?? null;
  });
}

/** The present names of all the genres of an artist or track, the primary one first. */
export function genreNames(graph: Graph, entity: number): string[] {
  const names = (graph.details(entity)?.genres ?? []).map((listed) => {
    const genre = genreListedAs(graph, listed);
    return genre === null ? listed : graph.name(genre);
  });
  // A genre that an editor set replaces the catalogue's first.
  if (graph.overlay.genres.has(entity)) names.shift();
  const primary = graph.kind(entity) === "Artist" ? groupOf(graph, entity) : undefined;
  if (primary !== undefined) names.unshift(graph.name(primary));
  return [...new Set(names)];
}
