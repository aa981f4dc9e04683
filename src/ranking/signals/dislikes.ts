import type { Graph } from "../../graph/graph.js";
import { isLinked, linkList } from "../../graph/links.js";
import { depth, distance } from "../../math/ball.js";
import type { Seed } from "../recommender.js";

/** Only what is removed keeps less of its score than this. */
export const LEAST_KEPT = 0.01;

/** The share of its score that an entity keeps, and the dislike that took the most. */
export type Damping = (entity: number) => { kept: number; seed: number };

/**
 * A dislike removes its item and, for an artist, her tracks. It damps what lies much nearer to it than to anything
 * liked, and what belongs with it: other tracks by its artists, or what a station, format or genre links to. It leaves the rest.
 */
export function dampingBy(
  graph: Graph,
  liked: readonly Seed[],
  disliked: readonly Seed[],
  reach: number,
): Damping {
  const likedArtists = new Set(liked.flatMap(({ entity }) => graph.artistsOf(entity)));
  const likedPoints = liked.map(({ entity }) => graph.vector(entity));
  const groups = new Map(
    disliked.map(({ entity }) => [
      entity,
      graph.kind(entity) === "Format" ? Array.from(linkList(graph, entity, "children").entities) : [entity],
    ]),
  );
  /** What an entity keeps for the facts that tie it to a dislike. An artist who is liked is no such tie. */
  const keptByTies = (entity: number, seed: number): number => {
    const artists = graph.artistsOf(entity).filter((artist) => !likedArtists.has(artist));
    if (graph.kind(seed) === "Artist" || artists.length === 0) return 1;
    if (graph.kind(seed) === "Track")
      return graph.performers(seed).some((artist) => artists.includes(artist)) ? reach ** 2 : 1;
    const members = graph.kind(seed) === "Genre" ? artists : [entity];
    return groups.get(seed)!.some((group) => members.some((member) => isLinked(graph, group, member)))
      ? LEAST_KEPT
      : 1;
  };
  return (entity) => {
    const point = graph.vector(entity);
    // With nothing liked, the centre of the ball stands for a liking for everything.
    const toLiked = likedPoints.reduce(
      (least, other) => Math.min(least, distance(other, point)),
      liked.length > 0 ? Infinity : 2 * depth(point),
    );
    let worst = { kept: 1, seed: entity };
    for (const { entity: seed, weight } of disliked) {
      if (seed === entity || graph.performers(entity).includes(seed)) return { kept: 0, seed };
      const apart = Math.min(1, distance(graph.vector(seed), point) / (reach * toLiked) || 1);
      const kept = Math.max(LEAST_KEPT, (apart ** 2 * keptByTies(entity, seed)) ** -weight);
      if (kept < worst.kept) worst = { kept, seed };
    }
    return worst;
  };
}
