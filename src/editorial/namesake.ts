import { cached } from "../core/cached.js";
import type { Entities } from "../core/entities.js";
import { Graph } from "../core/graph.js";
import type { Target } from "../core/rules.js";
import { derivedKey, identityOf } from "../ingest/names.js";
import { parseTitle } from "../ingest/titles.js";
import { resolve } from "./targets.js";

type Named = Pick<Target, "kind" | "name">;

const titlesByArtist = new WeakMap<Entities, Map<number, Map<string, number>>>();

function titleIdentity(title: string): string {
  return identityOf(parseTitle(title).name);
}

/** The key that ingest derives from this name. A track's needs its lead artist, as the logs spell it. */
export function keyFromName(graph: Graph, { kind, name }: Named, lead: Target | undefined): string {
  const artist = kind === "Track" && lead ? resolve(graph, lead) : undefined;
  return derivedKey(kind, name, graph.data.entities.names[artist ?? -1] ?? lead?.name);
}

/** The artist of this name, or the track of this title by `lead`, under whatever key the graph has it. */
export function findNamesake(graph: Graph, named: Named, lead: Target | undefined): number | undefined {
  const byKey = graph.find({ kind: named.kind, key: keyFromName(graph, named, lead) });
  const artist = named.kind === "Track" && lead ? resolve(graph, lead) : undefined;
  if (byKey !== undefined || artist === undefined || artist >= graph.builtCount) return byKey;
  const { entities } = graph.data;
  const titles = cached(
    cached(titlesByArtist, entities, () => new Map()),
    artist,
    () => {
      const tracks = new Graph(graph.data).tracksBy(artist);
      return new Map(tracks.map((track) => [titleIdentity(entities.names[track]), track]));
    },
  );
  const track = titles.get(titleIdentity(named.name));
  return track === undefined ? undefined : graph.survivor(track);
}
