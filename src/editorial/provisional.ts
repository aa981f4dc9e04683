import type { Graph } from "../graph/graph.js";
import { refText } from "../core/kinds.js";
import type { ProvisionalEntity } from "../graph/overlay.js";
import type { ActionOf, RuleAction, Target } from "./rule.js";
import { placePoint } from "../embedding/place.js";
import { distance } from "../math/ball.js";
import { seedFromText } from "../math/random.js";
import { findNamesake } from "./namesake.js";
import { resolve, resolveEach } from "./targets.js";

/** With this many plays, a station counts for half of what it ever can. */
const HALF_STRENGTH_PLAYS = 10;
/** How a new single stands among its own artist's links, or a new artist among a similar artist's. */
const ARTIST_STRENGTH = 0.9;
/** How far, at most, guests and stations together draw a point away from its artist. */
const MAX_DRIFT = 0.2;
/** How far a point lies beyond its artist: about as far as the nearest trained tracks do. */
const OFFSET = 0.15;
/** A genre is broad, so it only hints at where an artist lies. */
const GENRE_WEIGHT = 0.05;
/** An entity whose every anchor has left the build goes this deep, where it is near nothing. */
const STRANDED_DEPTH = 8;

interface Anchor {
  entity: number;
  weight: number;
}

/**
 * Places a point by its first anchor, and lets the others draw it their way. In a hyperbolic midpoint a neighbour at
 * distance d moves the result by about weight × sinh d, so one distant station would outweigh the artist. Dividing
 * by cosh d leaves its direction and takes that leverage away.
 */
function place(graph: Graph, key: string, [home, ...others]: readonly Anchor[]): Float32Array {
  const seed = seedFromText(key);
  if (!home)
    return placePoint(
      [{ vector: new Float32Array(graph.data.embedding.rank), weight: 1 }],
      seed,
      STRANDED_DEPTH,
    );
  const centre = graph.vector(home.entity);
  const total = others.reduce((sum, { weight }) => sum + weight, 0);
  const pulls = others.map(({ entity, weight }) => {
    const vector = graph.vector(entity);
    return {
      vector,
      weight: (MAX_DRIFT * weight) / Math.max(1, total) / Math.cosh(distance(centre, vector)),
    };
  });
  return placePoint([{ vector: centre, weight: 1 }, ...pulls], seed, OFFSET);
}

function append(
  graph: Graph,
  { kind, key, name }: Target,
  anchors: readonly Anchor[],
  facts: Partial<ProvisionalEntity> = {},
): number {
  const entity = graph.count;
  const vector = place(graph, key, anchors);
  graph.overlay.provisional.push({
    kind,
    key,
    name,
    plays: 0,
    performers: [],
    details: null,
    vector,
    ...facts,
  });
  graph.overlay.addedKeys.set(refText({ kind, key }), entity);
  return entity;
}

/** The stations that played a new entity, each with a strength from 0 to 1. */
function stationsOf(graph: Graph, { firstPlays }: ActionOf<"add">): Anchor[] {
  return firstPlays.flatMap(({ station, plays }) => {
    const entity = resolve(graph, station);
    return entity === undefined ? [] : { entity, weight: plays / (plays + HALF_STRENGTH_PLAYS) };
  });
}

/** The parents that a new entity is linked from, each with the strength of its link as the weight. */
export function parentsOfNew(graph: Graph, action: ActionOf<"add">): Anchor[] {
  const artists = resolveEach(graph, action.artists).map((entity) => ({ entity, weight: ARTIST_STRENGTH }));
  return [...artists, ...stationsOf(graph, action)];
}

/** Whether the logs lack an entity: it is provisional, or only a catalogue lists it. */
export function awaitsPlays(graph: Graph, entity: number): boolean {
  return entity >= graph.builtCount || graph.plays(entity) === 0;
}

/** A performer that this build lacks becomes provisional, so that its credit and any block on it still hold. */
function addMissingArtists(graph: Graph, artists: readonly Target[], anchors: readonly Anchor[]): void {
  for (const artist of artists) if (resolve(graph, artist) === undefined) append(graph, artist, anchors);
}

/** The entity of the build, or of an earlier rule, that an addition turns out to be. */
function takenOverBy(graph: Graph, { entity, artists, matchByName }: ActionOf<"add">): number | undefined {
  const byKey = graph.find(entity);
  if (byKey !== undefined || !matchByName) return byKey;
  const namesake = findNamesake(graph, entity, artists[0]);
  return namesake !== undefined && namesake < graph.builtCount ? namesake : undefined;
}

function addEntity(graph: Graph, action: ActionOf<"add">): void {
  const { entity: target, firstPlays, details } = action;
  const { kind } = target;
  const real = takenOverBy(graph, action);
  if (real !== undefined) {
    graph.overlay.addedKeys.set(refText(target), real);
    // Logs seldom say that a track is explicit or limited to some markets, and that must not be lost.
    graph.overlay.details.set(real, { ...details, ...graph.details(real) });
    return;
  }
  const stations = stationsOf(graph, action).sort((a, b) => b.weight - a.weight);
  if (kind === "Track") addMissingArtists(graph, action.artists, stations);
  const artists = resolveEach(graph, action.artists);
  const genres = resolveEach(graph, action.genre ? [action.genre] : []);
  const anchors = [
    ...artists.map((entity) => ({ entity, weight: 1 })),
    ...stations,
    ...genres.map((entity) => ({ entity, weight: GENRE_WEIGHT })),
  ];
  const plays = firstPlays.reduce((sum, first) => sum + first.plays, 0);
  append(graph, target, anchors, {
    plays,
    details,
    performers: kind === "Track" ? artists : [],
  });
}

/** Adds to the graph's overlay the tracks, artists and genres that an action names and the build lacks. */
export function addProvisional(graph: Graph, action: RuleAction): void {
  if (action.type !== "add" && action.type !== "genre" && action.type !== "performers") return;
  if (action.type === "add") addEntity(graph, action);
  const entity = resolve(graph, action.entity);
  if (entity === undefined) return;
  const anchors = [{ entity, weight: 1 }];
  if (action.type === "performers") addMissingArtists(graph, action.artists, anchors);
  else if (action.genre && resolve(graph, action.genre) === undefined) append(graph, action.genre, anchors);
}
