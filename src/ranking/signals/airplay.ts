import { kindRange, type Entities } from "../../core/entities.js";
import type { LinkSet, StationFit } from "../../core/links.js";
import type { ByKind, RankedKind, VoteRows } from "../../core/ranker-model.js";
import { rowOf, transpose } from "../../core/rows.js";
import { castRow, eachVote, rowLength, voteRows } from "./vote-rows.js";

export const ROSTER_LENGTH = 512;
const STATIONS_PER_ARTIST = 12;
const STATIONS_PER_TRACK = 4;
/** A roster divides by a candidate's length to this power. At 1 the votes would be cosines; less favours the well known. */
const LENGTH_DISCOUNT = 0.8;
/** Added to each length, so that one spin on one station is not a perfect match. It is the weight of about four spins. */
const PRIOR_WEIGHT = 2;
/** Completion rates lie close together, so their ratio to the threshold is raised to this power, up to a cap. */
const COMPLETION_CONTRAST = 4;
const MAX_COMPLETION_RATIO = 1.5;

/** Whether a station was logged as such, rather than derived from listeners. */
export function isLogged(fit: StationFit | undefined): fit is StationFit {
  return fit?.source === "spins" || fit?.source === "completions";
}

/**
 * A row per logged station, weighing each of its tracks by its posterior score, and each of its artists by the
 * Euclidean length of its tracks' weights. For spins the weight is the root of the spins that the score vouches for.
 */
export function stationWeights(entities: Entities, { fits, candidates }: LinkSet): ByKind<VoteRows> {
  const shape = { rowCount: kindRange(entities, "Track").start, entityCount: entities.keys.length };
  const tracks = voteRows({
    ...shape,
    limit: (station) => (isLogged(fits.get(station)) ? rowLength(candidates, station) : 0),
    count: (station, tally) => {
      const { source, trackThreshold } = fits.get(station)!;
      const { offsets, items, scores, hits, exposure } = candidates;
      const days = exposure.subarray(offsets[station], offsets[station + 1]).reduce((a, b) => Math.max(a, b));
      for (let at = offsets[station]; at < offsets[station + 1]; at++) {
        const ratio = Math.min(scores[at] / trackThreshold, MAX_COMPLETION_RATIO);
        const weight =
          source === "spins"
            ? Math.sqrt(scores[at] * days)
            : Math.log1p(hits[at]) * ratio ** COMPLETION_CONTRAST;
        tally.add(items[at], weight);
      }
      return undefined;
    },
  });
  const artistCount = kindRange(entities, "Artist").end - kindRange(entities, "Artist").start;
  const artists = voteRows({
    ...shape,
    limit: (station) => Math.min(artistCount, 2 * rowLength(tracks, station)),
    count: (station, tally) => {
      eachVote(tracks, station, (track, weight) => {
        for (const artist of rowOf(entities.performers, track)) tally.add(artist, weight ** 2);
      });
      for (const artist of tally.touched.subarray(0, tally.size)) tally.values[artist] **= 0.5;
      return undefined;
    },
  });
  return { Track: tracks, Artist: artists };
}

export interface Airplay {
  /** Rows for stations only. Their mean length is 1. */
  rosters: ByKind<VoteRows>;
  stations: VoteRows;
}

function squares(votes: VoteRows, row: number): number {
  let sum = 0;
  eachVote(votes, row, (_, strength) => (sum += strength ** 2));
  return sum;
}

/**
 * Splits the similarity of two entities over stations, Σ w(s, seed) w(s, candidate) / (|seed| |candidate|^0.8), into
 * its two factors. A seed then votes through its few main stations, and no table of all pairs is needed.
 */
export function airplay(entities: Entities, linkSet: LinkSet): Airplay {
  const entityCount = entities.keys.length;
  const firstTrack = kindRange(entities, "Track").start;
  const weights = stationWeights(entities, linkSet);
  const lengths = new Float64Array(entityCount);
  for (const { items, strengths } of Object.values(weights)) {
    for (let at = 0; at < items.length; at++) lengths[items[at]] += strengths[at] ** 2;
  }
  const discounts = lengths.map((sum) => (Math.sqrt(sum) + PRIOR_WEIGHT) ** -LENGTH_DISCOUNT);

  const rostersOf = (kind: RankedKind): VoteRows => {
    const rosters = voteRows({
      rowCount: firstTrack,
      entityCount,
      limit: (station) => Math.min(ROSTER_LENGTH, rowLength(weights[kind], station)),
      count: (station, tally) => {
        castRow(tally, weights[kind], station, 1);
        for (const entity of tally.touched.subarray(0, tally.size)) tally.values[entity] *= discounts[entity];
        return undefined;
      },
    });
    const stationCount = [...linkSet.fits.values()].filter(isLogged).length;
    const meanLength = Math.sqrt(
      rosters.strengths.reduce((sum, value) => sum + value ** 2, 0) / stationCount,
    );
    return { ...rosters, strengths: rosters.strengths.map((value) => value / meanLength) };
  };

  const playedOn = {
    Track: transpose(weights.Track, entityCount),
    Artist: transpose(weights.Artist, firstTrack),
  };
  const stationSquares = new Float64Array(firstTrack).map((_, station) => squares(weights.Artist, station));
  const kindAt = (entity: number): RankedKind => (entity < firstTrack ? "Artist" : "Track");
  const stations = voteRows({
    rowCount: entityCount,
    entityCount,
    limit: (entity) =>
      Math.min(
        entity < firstTrack ? STATIONS_PER_ARTIST : STATIONS_PER_TRACK,
        rowLength(playedOn[kindAt(entity)], entity),
      ),
    count: (entity, tally) => {
      const { offsets, items, positions } = playedOn[kindAt(entity)];
      const { strengths } = weights[kindAt(entity)];
      for (let at = offsets[entity]; at < offsets[entity + 1]; at++) {
        const weight = strengths[positions[at]];
        // A channel that is given over to one artist says little about who else is like them.
        const othersShare = 1 - weight ** 2 / stationSquares[items[at]];
        tally.add(items[at], weight * othersShare);
      }
      const length = Math.sqrt(lengths[entity]);
      return length / (length + PRIOR_WEIGHT);
    },
  });
  return { rosters: { Track: rostersOf("Track"), Artist: rostersOf("Artist") }, stations };
}
