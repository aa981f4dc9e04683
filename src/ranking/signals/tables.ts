import type { BuildEvidence } from "../../core/build.js";
import { kindOf, kindRange, type Entities } from "../../core/entities.js";
import type { EvidenceTables, RankedKind, VoteRows } from "../../core/ranker-model.js";
import { rowOf, transpose } from "../../core/rows.js";
import { sum } from "../../math/arrays.js";
import { squaredNorm } from "../../math/ball.js";
import type { Tally } from "../../math/tally.js";
import { LIMITS, type Parameters } from "../parameters.js";
import { freshnessOf } from "./freshness.js";
import { expectedSpins, mainStations } from "./stations.js";
import { castRow, eachVote, rowLength, scaleRow, strengthsOf, voteRows } from "./vote-rows.js";

/** What the ranker learns from. */
export type RankerData = Pick<BuildEvidence, "entities" | "listeners" | "linkSet" | "window">;

/** An artist votes for each of its tracks by the root of its share of the track's audience. Her votes have a length of 1. */
function ownTrackVotes(entities: Entities, audience: Float32Array): VoteRows {
  const rowCount = kindRange(entities, "Track").start;
  const performed = transpose(entities.performers, rowCount);
  const votes = voteRows({
    rowCount,
    entityCount: audience.length,
    limit: (artist) => Math.min(LIMITS.ownTracks, rowLength(performed, artist)),
    count(artist, tally) {
      for (const track of rowOf(performed, artist))
        tally.add(track, Math.sqrt(audience[track] + 1) / rowLength(entities.performers, track));
    },
  });
  for (let artist = 0; artist < rowCount; artist++)
    scaleRow(votes, artist, Math.sqrt(squaredNorm(strengthsOf(votes, artist))));
  return votes;
}

/** Arranges the posteriors of a build for serving. It counts no play again. */
export function evidenceTables(
  data: RankerData,
  audience: Float32Array,
  parameters: Parameters,
): EvidenceTables {
  const { entities, linkSet } = data;
  const { fits, candidates, artistSums, catalogue } = linkSet;
  const shape = { rowCount: kindRange(entities, "Track").start, entityCount: audience.length };
  const freshness = freshnessOf(data, parameters.changeOdds);
  const spins = expectedSpins(entities, linkSet, freshness);
  const ownTracks = ownTrackVotes(entities, audience);

  const spinsEverywhere = new Float64Array(audience.length);
  for (const { items, strengths } of [spins.Track, spins.Artist])
    items.forEach((item, at) => (spinsEverywhere[item] += strengths[at]));
  const { priorEvidence, airplayDiscount } = parameters;
  const airplayFactors = spinsEverywhere.map(
    (all) => (Math.sqrt(all) + Math.sqrt(priorEvidence)) ** -airplayDiscount,
  );
  const listenerFactors = audience.map((size) => 1 / Math.sqrt(size + 1));

  const votesOf = (kind: RankedKind): VoteRows => {
    const ofStation = (station: number, tally: Tally): void =>
      eachVote(spins[kind], station, (item, count) =>
        tally.add(item, Math.sqrt(count) * airplayFactors[item]),
      );
    const ofArtist = (artist: number, tally: Tally): void => {
      const { source } = fits.get(artist)!;
      if (source === "artist-listens" && kind === "Track") return;
      const { offsets, items, scores } =
        source === "artist-listens" || kind === "Track" ? candidates : artistSums;
      for (let at = offsets[artist]; at < offsets[artist + 1]; at++) {
        // A completion rate is already a share of the track's own starts, so a hit has no head start to take away.
        const factor = source === "completions" ? scores[at] : listenerFactors[items[at]];
        tally.add(items[at], (scores[at] * factor) ** 2);
      }
    };
    const votes = voteRows({
      ...shape,
      limit(parent) {
        if (kindOf(entities, parent) !== "Artist") return LIMITS.stationVotes;
        return Math.min(LIMITS.artistVotes, rowLength(candidates, parent));
      },
      count(parent, tally) {
        if (fits.has(parent)) (kindOf(entities, parent) === "Station" ? ofStation : ofArtist)(parent, tally);
        for (const member of rowOf(catalogue, parent)) {
          if (kindOf(entities, member) === "Station") ofStation(member, tally);
          else if (kind === "Artist") tally.add(member, Math.sqrt(audience[member] + 1));
          else castRow(tally, ownTracks, member, Math.sqrt(audience[member] + 1));
        }
      },
    });

    // An artist's votes add up to 1, and a format's or genre's have a length of 1. Stations have that length on average:
    // scaling each alone would let one with a short playlist outvote the others.
    const live = kindRange(entities, "Station");
    const stationLength = Math.sqrt(
      squaredNorm(votes.strengths.subarray(votes.offsets[live.start], votes.offsets[live.end])) /
        (live.end - live.start),
    );
    for (let parent = 0; parent < shape.rowCount; parent++) {
      const row = strengthsOf(votes, parent);
      const parentKind = kindOf(entities, parent);
      scaleRow(
        votes,
        parent,
        parentKind === "Station"
          ? stationLength
          : parentKind === "Artist"
            ? sum(row)
            : Math.sqrt(squaredNorm(row)),
      );
    }
    return votes;
  };

  const trials = new Float32Array(shape.rowCount).map((_, parent) => {
    const exposure = candidates.exposure.subarray(candidates.offsets[parent], candidates.offsets[parent + 1]);
    return sum(exposure) / (exposure.length || 1);
  });
  const votes = { Track: votesOf("Track"), Artist: votesOf("Artist") };
  return {
    audience,
    freshness,
    votes,
    trials,
    stations: mainStations(entities, spins, spinsEverywhere),
    ownTracks,
  };
}
