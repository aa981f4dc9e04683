import { cached } from "../core/cached.js";
import { KINDS, parseRef, type EntityRef, type Kind } from "../core/kinds.js";
import type { Graph } from "../graph/graph.js";
import { Refusal } from "./fields.js";
import type { Target } from "./rule.js";

export const RECOMMENDED_KINDS: Kind[] = ["Artist", "Track"];

export function refOf({ kind, key }: Target): EntityRef {
  return { kind, key };
}

/** Such as `the artist “Metallica”`. */
export function named({ kind, name }: Target): string {
  return `the ${kind.toLowerCase()} “${name}”`;
}

export function listed(targets: readonly Target[]): string {
  return new Intl.ListFormat("en").format(targets.map(({ name }) => name));
}

/** Every part of what the target was when its rule was made. A split, or a rollback past a merge, gives several. */
export function resolveParts(graph: Graph, { kind, key, otherKeys }: Target): number[] {
  const parts = [graph.find({ kind, key })];
  for (const other of otherKeys) parts.push(graph.findExactly({ kind, key: other }));
  return parts.filter((part) => part !== undefined).map((part) => graph.survivor(part));
}

/** The entity that a rule names in this build, whether the build is newer or older than the rule. */
export function resolve(graph: Graph, target: Target): number | undefined {
  return graph.find(target) ?? resolveParts(graph, target)[0];
}

/** The distinct entities of those targets that the build has, in order. */
export function resolveEach(graph: Graph, targets: readonly (Target | null)[]): number[] {
  const entities = new Set(targets.map((target) => (target ? resolve(graph, target) : undefined)));
  return [...entities].filter((entity) => entity !== undefined);
}

export function targetOf(graph: Graph, entity: number): Target {
  const [, ...otherKeys] = graph.members(entity).map((member) => graph.key(member));
  return {
    ...graph.ref(entity),
    name: graph.name(entity),
    otherKeys,
    aliases: graph.details(entity)?.aliases,
  };
}

/** The entity that one field of a request names. Throws a `Refusal` if there is none of those kinds. */
export function requireTarget(
  graph: Graph,
  ref: EntityRef,
  field: string,
  kinds: readonly Kind[] = KINDS,
): Target {
  if (!kinds.includes(ref.kind)) {
    const problem = `Expected an entity of the kind ${kinds.join(" or ")}, got ${ref.kind}.`;
    throw new Refusal("INVALID_INPUT", [field], problem);
  }
  const entity = graph.find(ref);
  if (entity !== undefined) return targetOf(graph, entity);
  throw new Refusal(
    "NOT_FOUND",
    [field],
    `No ${ref.kind.toLowerCase()} has the key ${JSON.stringify(ref.key)}.`,
  );
}

export function requireArtists(graph: Graph, refs: readonly EntityRef[]): Target[] {
  const artists = refs.map((ref) => requireTarget(graph, ref, "artists", ["Artist"]));
  return [...new Map(artists.map((artist) => [artist.key, artist])).values()];
}

export function requirePair(
  graph: Graph,
  request: { entity: EntityRef; parent: EntityRef },
): { entity: Target; parent: Target } {
  const parent = requireTarget(graph, request.parent, "parent");
  const entity = requireTarget(graph, request.entity, "entity");
  if (entity.kind !== parent.kind || entity.key !== parent.key) return { entity, parent };
  throw new Refusal("INVALID_INPUT", ["entity"], "The parent and the child are the same entity.");
}

/** What a pin or promotion names. Without a seed, it is for every list. */
export function requireItemAndSeed(
  graph: Graph,
  request: { entity: EntityRef; seed?: EntityRef },
): { seed: Target | null; entity: Target } {
  return {
    seed: request.seed ? requireTarget(graph, request.seed, "seed") : null,
    entity: requireTarget(graph, request.entity, "entity", RECOMMENDED_KINDS),
  };
}

/** Adds the registry's keys for each target to its `otherKeys`, in one pass, since the registry can be huge. */
export function recordOtherKeys(graph: Graph, targets: readonly Target[]): void {
  const byKey = new Map<string, Target[]>();
  for (const target of targets) {
    for (const key of [target.key, ...target.otherKeys]) cached(byKey, key, () => []).push(target);
  }
  graph.eachRedirect((presentKey, other) => {
    for (const target of byKey.get(presentKey) ?? []) {
      const { kind, key } = parseRef(other)!;
      if (kind === target.kind && key !== target.key) target.otherKeys.push(key);
    }
  });
}
