import type { Graph } from "../../graph/graph.js";
import type { RankQuery, Seed } from "../recommender.js";
import type { Tally } from "../../math/tally.js";
import { familiarity } from "../baselines/popularity.js";

/** At the familiar end of the dial the seeds' own artists gain this factor, and at the other end they lose it. */
const OWN_ARTIST_FACTOR = 4;
/** After each of a seed artist's own tracks come at least this many by others. */
const OTHERS_BETWEEN = 3;
const SPACED_PLACES = 150;

function scoredTracksBy(graph: Graph, artists: readonly number[], scores: Tally): Set<number> {
  return new Set(
    artists.flatMap((artist) => graph.tracksBy(artist).filter((track) => scores.values[track] > 0)),
  );
}

/**
 * An artist's own tracks match it best, and would fill its list. This gives the factors that hold the k-th of them
 * to the score of the 3k-th track by others. Track seeds are a history, where more of the same artists is welcome.
 */
function spacing(own: ReadonlySet<number>, scores: Tally): Map<number, number> {
  const factors = new Map<number, number>();
  if (own.size === 0) return factors;
  const others = scores.best(SPACED_PLACES, own);
  let factor = 1;
  [...own]
    .sort((a, b) => scores.values[b] - scores.values[a] || a - b)
    .forEach((track, place) => {
      const rival = others[OTHERS_BETWEEN * place - 1];
      if (rival !== undefined) factor = Math.min(1, scores.values[rival] / scores.values[track]);
      factors.set(track, factor);
    });
  return factors;
}

/** What multiplies the scores of tracks by the seeds' own artists. */
export function ownTrackFactors(
  graph: Graph,
  query: RankQuery,
  liked: readonly Seed[],
  scores: Tally,
): Map<number, number> {
  if (query.kind !== "Track") return new Map();
  const seeds = liked.map(({ entity }) => entity);
  const factors = spacing(
    scoredTracksBy(
      graph,
      seeds.filter((seed) => graph.kind(seed) === "Artist"),
      scores,
    ),
    scores,
  );
  const dial = OWN_ARTIST_FACTOR ** familiarity(query);
  if (dial === 1) return factors;
  const artists = seeds.flatMap((seed) => graph.artistsOf(seed));
  for (const track of scoredTracksBy(graph, artists, scores))
    factors.set(track, (factors.get(track) ?? 1) * dial);
  return factors;
}
