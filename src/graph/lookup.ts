import { cached } from "../core/cached.js";
import { kindRange } from "../core/entities.js";
import { HorotoneError } from "../core/errors.js";
import { KINDS, type Kind } from "../core/kinds.js";
import { TopK, type ScoredEntity } from "../math/top-k.js";
import { foldName, formOf, identityOf, plainIsrc } from "../text/names.js";
import type { Graph } from "./graph.js";
import { NameIndex } from "./name-index.js";
import { wordsOf } from "./words.js";

/** Names are indexed in parts of this size, each quick enough to make between two requests. */
const SHARD_ENTITIES = 32_768;
const MAX_SEARCH_CHARACTERS = 500;
/** Enough to single out any name. Each further word would only cost time. */
const MAX_MATCHED_WORDS = 10;

/** Each tier lies further above the next than plays and bonuses can reach. */
const TIER = { exact: 300, alike: 200, prefix: 100, typo: 0 };

function shards(): Map<number, NameIndex> {
  return new Map();
}

/** The indexes of the build's own names of one kind. Each is made when it is first reached. */
export function* builtNameIndexes({ asBuilt }: Graph, kind: Kind): Generator<NameIndex> {
  const { start, end } = kindRange(asBuilt.data.entities, kind);
  for (let first = start; first < end; first += SHARD_ENTITIES) {
    yield cached(asBuilt.once(shards), first, () => {
      const entities = Array.from({ length: Math.min(SHARD_ENTITIES, end - first) }, (_, at) => first + at);
      return new NameIndex(asBuilt, entities);
    });
  }
}

/** The build's indexes, and those of what editors have added or corrected. */
function nameIndexes(graph: Graph, kind: Kind): NameIndex[] {
  const { pending, indexes = [] } = graph.overlay.respelled.get(kind) ?? {};
  if (pending?.size) {
    // An import looks names up between its rows. Joining indexes of like size keeps them few.
    while (indexes.length > 0 && indexes.at(-1)!.entities.length <= pending.size)
      for (const entity of indexes.pop()!.entities) pending.add(entity);
    indexes.push(new NameIndex(graph, [...pending]));
    pending.clear();
  }
  return [...builtNameIndexes(graph, kind), ...indexes];
}

/** Each once, with merges followed, the most played first. */
function byPlays(graph: Graph, entities: readonly number[]): number[] {
  const survivors = new Set(entities.map((entity) => graph.survivor(entity)));
  return [...survivors].sort((a, b) => graph.plays(b) - graph.plays(a) || a - b);
}

/** The entities with a name or alias that ingest could take for this one, given evidence, the most played first. */
export function spelled(graph: Graph, kind: Kind, name: string): number[] {
  const identity = identityOf(name);
  return byPlays(
    graph,
    nameIndexes(graph, kind).flatMap((index) => index.spelled(graph, identity)),
  );
}

/** The entities with a name or alias that ingest takes for this one without evidence, the most played first. */
export function surelyNamed(graph: Graph, kind: Kind, name: string): number[] {
  const found = spelled(graph, kind, name);
  if (kind !== "Artist") return found;
  return found.filter((artist) => graph.spellings(artist).some((each) => formOf(each) === formOf(name)));
}

/** Those of this name in any case, else those with a spelling of the same words, else those that are spelled nearly so. */
function bestNamed(graph: Graph, kind: Kind, name: string): number[] {
  const found = spelled(graph, kind, name);
  if (found.length < 2) return found;
  const same = found.filter((entity) =>
    graph.spellings(entity).some((each) => formOf(each) === formOf(name)),
  );
  const near = same.length > 0 ? same : found;
  const alike = near.filter((entity) => foldName(graph.name(entity)) === foldName(name));
  return alike.length > 0 ? alike : near;
}

/** The entities that an editor means by a name: those of this very name, or else the nearest to it. */
export function closestNamed(graph: Graph, kind: Kind, name: string): number[] {
  const found = bestNamed(graph, kind, name);
  const same = found.filter((entity) => graph.name(entity) === name);
  return same.length > 0 ? same : found;
}

/** The most played entity of this name. Failing that, of this alias, or of this name with other punctuation or article. */
export function findByName(graph: Graph, kind: Kind, name: string): number | undefined {
  return bestNamed(graph, kind, name)[0];
}

/** Refuses text that is too long to be a name. */
export function checkedName(name: string): string {
  if (name.length <= MAX_SEARCH_CHARACTERS) return name;
  const message = `A name to look for may have ${MAX_SEARCH_CHARACTERS} characters, and this has ${name.length}.`;
  throw new HorotoneError("BAD_USER_INPUT", message);
}

/** The most played track with this ISRC, written with or without hyphens. */
export function findByIsrc(graph: Graph, isrc: string): number | undefined {
  const tracks = nameIndexes(graph, "Track").flatMap(({ byIsrc }) => byIsrc.get(plainIsrc(isrc)) ?? []);
  return byPlays(graph, tracks)[0];
}

/** Exact names first, then names whose words begin with those typed, then the same with a typo in any word. */
export function search(
  graph: Graph,
  text: string,
  { kinds, limit }: { kinds: readonly Kind[]; limit: number },
): ScoredEntity[] {
  checkedName(text);
  const found = new TopK(limit);
  const wanted = KINDS.filter((kind) => kinds.includes(kind));
  for (const entity of wanted.flatMap((kind) => spelled(graph, kind, text))) {
    const isExact = graph.spellings(entity).some((spelling) => formOf(spelling) === formOf(text));
    found.offer(entity, (isExact ? TIER.exact : TIER.alike) + Math.log1p(graph.plays(entity)));
  }
  const words = wordsOf(text).slice(0, MAX_MATCHED_WORDS);
  const indexes = wanted.flatMap((kind) => nameIndexes(graph, kind));
  for (const typos of [false, true]) {
    if (words.length === 0 || found.best().length === limit) break;
    const base = typos ? TIER.typo : TIER.prefix;
    for (const index of indexes) index.match(words, { graph, typos, base, found });
  }
  return found.best();
}
