import { setImmediate as nextTurn } from "node:timers/promises";
import { cached } from "../core/cached.js";
import { kindRange, type Entities } from "../core/entities.js";
import { HorotoneError } from "../core/errors.js";
import { TopK, type ScoredEntity } from "../math/top-k.js";
import { Graph, type GraphData } from "./graph.js";
import { KINDS, type Kind } from "../core/kinds.js";
import { foldName, identityOf } from "../text/names.js";
import { NameIndex } from "./name-index.js";
import { wordsOf } from "./words.js";

/** Names are indexed in parts of this size, each quick enough to make between two requests. */
const SHARD_ENTITIES = 32_768;
const MAX_SEARCH_CHARACTERS = 500;
/** Enough to single out any name. Each further word would only cost time. */
const MAX_MATCHED_WORDS = 10;

/** Each tier lies further above the next than plays and bonuses can reach. */
const TIER = { exact: 200, prefix: 100, typo: 0 };

interface Lookups {
  names: Record<Kind, NameIndex[]>;
  trackByIsrc: Map<string, number>;
}

const builtLookups = new WeakMap<Entities, Lookups>();
const amendedLookups = new WeakMap<Graph, Lookups>();

function emptyLookups(): Lookups {
  return { names: { Format: [], Station: [], Genre: [], Artist: [], Track: [] }, trackByIsrc: new Map() };
}

function plainIsrc(isrc: string): string {
  return isrc.replace(/[\s-]/g, "").toUpperCase();
}

function addShard({ names, trackByIsrc }: Lookups, graph: Graph, kind: Kind, entities: number[]): void {
  names[kind].push(new NameIndex(graph, entities));
  for (const entity of entities) {
    const isrc = graph.details(entity)?.isrc;
    if (isrc === undefined) continue;
    const code = plainIsrc(isrc);
    const rival = trackByIsrc.get(code);
    if (rival === undefined || graph.plays(entity) > graph.plays(rival)) trackByIsrc.set(code, entity);
  }
}

/** Indexes a build, pausing after each shard. */
function* indexBuild(data: GraphData): Generator<void> {
  const lookups = emptyLookups();
  const graph = new Graph(data);
  for (const kind of KINDS) {
    const { start, end } = kindRange(data.entities, kind);
    for (let first = start; first < end; first += SHARD_ENTITIES) {
      const length = Math.min(SHARD_ENTITIES, end - first);
      yield addShard(
        lookups,
        graph,
        kind,
        Array.from({ length }, (_, at) => first + at),
      );
    }
  }
  builtLookups.set(data.entities, lookups);
}

/** Indexes a build ahead of its first request, without holding up others. */
export async function warmLookups(data: GraphData): Promise<void> {
  for (const _ of indexBuild(data)) await nextTurn();
}

/** The build's shards, with one more of each kind for what editors have added or corrected. */
function lookupsOf(graph: Graph): Lookups {
  return cached(amendedLookups, graph, () => {
    if (!builtLookups.has(graph.data.entities)) Array.from(indexBuild(graph.data));
    const { names, performers, details, provisional } = graph.overlay;
    const added = provisional.map((_, at) => graph.builtCount + at);
    const amended = [...new Set([...names.keys(), ...performers.keys(), ...details.keys(), ...added])];
    const lookups = emptyLookups();
    for (const kind of KINDS) {
      lookups.names[kind].push(...builtLookups.get(graph.data.entities)!.names[kind]);
      addShard(
        lookups,
        graph,
        kind,
        amended.filter((entity) => graph.kind(entity) === kind),
      );
    }
    return lookups;
  });
}

function spelled(graph: Graph, kind: Kind, name: string): number[] {
  if (name.length > MAX_SEARCH_CHARACTERS) {
    const message = `A name to look for may have ${MAX_SEARCH_CHARACTERS} characters, and this has ${name.length}.`;
    throw new HorotoneError("BAD_USER_INPUT", message);
  }
  const identity = identityOf(name);
  return lookupsOf(graph)
    .names[kind].flatMap((index) => index.spelled(identity))
    .map((entity) => graph.survivor(entity));
}

/** The most played entity of this name. Failing that, of this alias, or of this name with other punctuation or article. */
export function findByName(graph: Graph, kind: Kind, name: string): number | undefined {
  const found = spelled(graph, kind, name);
  if (found.length <= 1) return found[0];
  const namesakes = found.filter((entity) => foldName(graph.name(entity)) === foldName(name));
  return (namesakes.length > 0 ? namesakes : found).sort(
    (a, b) => graph.plays(b) - graph.plays(a) || a - b,
  )[0];
}

/** The most played track with this ISRC, written with or without hyphens. */
export function findByIsrc(graph: Graph, isrc: string): number | undefined {
  const code = plainIsrc(isrc);
  const track =
    lookupsOf(graph).trackByIsrc.get(code) ?? builtLookups.get(graph.data.entities)!.trackByIsrc.get(code);
  return track === undefined ? undefined : graph.survivor(track);
}

/** Exact names first, then names whose words begin with those typed, then the same with a typo in any word. */
export function search(
  graph: Graph,
  text: string,
  { kinds, limit }: { kinds: readonly Kind[]; limit: number },
): ScoredEntity[] {
  const leaders = new TopK(limit);
  const wanted = KINDS.filter((kind) => kinds.includes(kind));
  for (const entity of wanted.flatMap((kind) => spelled(graph, kind, text))) {
    leaders.raise(entity, TIER.exact + Math.log1p(graph.plays(entity)));
  }
  const words = wordsOf(text).slice(0, MAX_MATCHED_WORDS);
  const indexes = wanted.flatMap((kind) => lookupsOf(graph).names[kind]);
  const survivor = (entity: number): number => graph.survivor(entity);
  for (const typos of [false, true]) {
    if (words.length === 0 || leaders.best().length === limit) break;
    const base = typos ? TIER.typo : TIER.prefix;
    for (const index of indexes) index.match(words, { typos, base, leaders, survivor });
  }
  return leaders.best();
}
