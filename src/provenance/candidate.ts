import { bisect } from "../core/bisect.js";
import type { StationEvidence } from "../core/build.js";
import { Outcome } from "../core/links.js";
import type { Graph } from "../graph/graph.js";
import { modelOf, priorOf } from "../links/models.js";
import type { CountedChild } from "./explanation.js";
import type { Siblings } from "./standing.js";

/** Where merged entities give several candidates, the one that came furthest speaks for them. */
const PROGRESS: readonly number[] = [Outcome.belowThreshold, Outcome.pruned, Outcome.linked];

/** A possible link, as the build judged it. An edge's evidence and an explanation are both made from this. */
export interface Candidate {
  station: StationEvidence;
  /** The station's candidates of its kind, and its position among them. */
  siblings: Siblings;
  at: number;
  /** An `Outcome`. */
  outcome: number;
  score: number;
  threshold: number;
  isArtist: boolean;
  /** Its own counts and posterior. Undefined if its score is a sum over `tracks`. */
  own: CountedChild | undefined;
  tracks: CountedChild[];
}

/** The position of `item` in an ascending list, as a list of one or none. */
function positionOf(items: Uint32Array, item: number): number[] {
  const at = bisect(0, items.length, (each) => items[each] >= item);
  return items[at] === item ? [at] : [];
}

function countedChild({ fit, candidates }: StationEvidence, position: number): CountedChild {
  const [hits, exposure] = [candidates.hits[position], candidates.exposure[position]];
  return {
    entity: candidates.items[position],
    position,
    hits,
    exposure,
    score: candidates.scores[position],
    posterior: modelOf(fit.source).posterior(priorOf(fit), hits, exposure),
    linked: candidates.outcomes[position] === Outcome.linked,
  };
}

function candidatesOf({ asBuilt }: Graph, station: StationEvidence, child: number): Candidate[] {
  const { fit, candidates, artistSums } = station;
  const isArtist = asBuilt.kind(child) === "Artist";
  const isSum = isArtist && fit.source !== "artist-listens";
  const siblings = isSum ? artistSums : candidates;
  return positionOf(siblings.items, child).map((at) => ({
    station,
    siblings,
    at,
    outcome: siblings.outcomes[at],
    score: siblings.scores[at],
    threshold: isArtist ? fit.artistThreshold : fit.trackThreshold,
    isArtist,
    own: isSum ? undefined : countedChild(station, at),
    tracks: (isSum ? asBuilt.tracksBy(child) : [])
      .flatMap((track) => positionOf(candidates.items, track))
      .map((position) => countedChild(station, position)),
  }));
}

/** The candidate that speaks for `child` and those merged into it, from the stations of one parent. */
export function bestCandidate(
  graph: Graph,
  stations: readonly StationEvidence[],
  child: number,
): Candidate | undefined {
  return stations
    .flatMap((station) => graph.builtMembers(child).flatMap((member) => candidatesOf(graph, station, member)))
    .sort((a, b) => PROGRESS.indexOf(b.outcome) - PROGRESS.indexOf(a.outcome) || b.score - a.score)[0];
}
