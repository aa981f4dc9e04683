import { cached } from "../core/cached.js";
import type { Entities } from "../core/entities.js";
import { Graph, type GraphData } from "../graph/graph.js";
import type { Target } from "./rule.js";
import { derivedKey, identityOf } from "../text/names.js";
import { parseTitle } from "../text/titles.js";
import { builtOfKind, resolve } from "./targets.js";

type Named = Pick<Target, "kind" | "name">;

/** Where names are looked up: among the tracks of one artist, or among all entities of a kind. */
type Scope = number | Named["kind"];

const nameIndexes = new WeakMap<Entities, Map<Scope, Map<string, number>>>();

function findByName(data: GraphData, scope: Scope, name: string): number | undefined {
  const { entities } = data;
  const identity = (text: string): string =>
    identityOf(typeof scope === "number" ? parseTitle(text).name : text);
  const index = cached(
    cached(nameIndexes, entities, () => new Map()),
    scope,
    () => {
      const members = typeof scope === "number" ? new Graph(data).tracksBy(scope) : builtOfKind(data, scope);
      // Of several with one name, the most played comes last and stays.
      members.sort((a, b) => entities.plays[a] - entities.plays[b]);
      return new Map(members.map((entity) => [identity(entities.names[entity]), entity]));
    },
  );
  return index.get(identity(name));
}

/** The key that ingest derives from this name. A track's needs its lead artist, as the logs spell it. */
export function keyFromName(graph: Graph, { kind, name }: Named, lead?: Target): string {
  const artist = kind === "Track" && lead ? resolve(graph, lead) : undefined;
  return derivedKey(kind, name, graph.data.entities.names[artist ?? -1] ?? lead?.name);
}

/** The entity of this name, for a track the one by `lead`, under whatever key the graph has it. */
export function findNamesake(graph: Graph, named: Named, lead?: Target): number | undefined {
  const byKey = graph.find({ kind: named.kind, key: keyFromName(graph, named, lead) });
  const scope = named.kind === "Track" ? lead && resolve(graph, lead) : named.kind;
  if (byKey !== undefined || scope === undefined) return byKey;
  const entity = findByName(graph.data, scope, named.name);
  return entity === undefined ? undefined : graph.survivor(entity);
}
