import { kindRange, type Entities } from "../../core/entities.js";
import type { LinkSet } from "../../core/links.js";
import type { ByKind, VoteRows } from "../../core/ranker-model.js";
import { transpose } from "../../core/rows.js";
import { modelOf, priorOf } from "../../links/models.js";
import { sum } from "../../math/arrays.js";
import { LIMITS } from "../parameters.js";
import { eachVote, rowLength, strengthsOf, voteRows } from "./vote-rows.js";

/**
 * A row per live station, with the spins that its posteriors expect of each track in the days on which it could have
 * been spun, near misses included. A track's artists share its spins equally, so nine credits are not nine plays.
 * An artist's `breadth` there adds up the roots of her tracks' spins, less for those that have faded.
 */
export function expectedSpins(
  entities: Entities,
  { fits, candidates }: LinkSet,
  freshness: Float32Array,
): ByKind<VoteRows> & { breadth: VoteRows } {
  const shape = { rowCount: kindRange(entities, "Station").end, entityCount: entities.keys.length };
  const { offsets: credits, items: performers } = entities.performers;
  const Track = voteRows({
    ...shape,
    limit: (station) => (fits.has(station) ? rowLength(candidates, station) : 0),
    count(station, tally) {
      const fit = fits.get(station)!;
      const model = modelOf(fit.source);
      const { offsets, items, hits, exposure } = candidates;
      for (let at = offsets[station]; at < offsets[station + 1]; at++) {
        tally.add(
          items[at],
          exposure[at] * model.mean(model.posterior(priorOf(fit), hits[at], exposure[at])),
        );
      }
    },
  });
  const byArtist = (weigh: (spins: number, track: number) => number): VoteRows =>
    voteRows({
      ...shape,
      limit: (station) => 2 * rowLength(Track, station),
      count: (station, tally) =>
        eachVote(Track, station, (track, spins) => {
          const share = weigh(spins, track) / (credits[track + 1] - credits[track]);
          for (let credit = credits[track]; credit < credits[track + 1]; credit++)
            tally.add(performers[credit], share);
        }),
    });
  const breadth = byArtist((spins, track) => Math.sqrt(spins) * Math.min(1, freshness[track]));
  return { Track, Artist: byArtist((spins) => spins), breadth };
}

/**
 * For each artist and track, its main stations, with its `spinsEverywhere` shared out among them. An artist's go by
 * breadth, so that one hit on a children's station does not define her. A channel that is given over to her counts for
 * little, since it says little about who else is like her.
 */
export function mainStations(
  entities: Entities,
  spins: ReturnType<typeof expectedSpins>,
  spinsEverywhere: Float64Array,
): VoteRows {
  const entityCount = entities.keys.length;
  const firstTrack = kindRange(entities, "Track").start;
  const [artists, tracks] = [spins.breadth, spins.Track].map((rows) => ({
    ...transpose(rows, entityCount),
    strengths: rows.strengths,
    totals: Array.from(rows.offsets, (_, station) => sum(strengthsOf(rows, station))),
  }));
  return voteRows({
    rowCount: entityCount,
    entityCount,
    limit: (entity) =>
      Math.min(LIMITS.stationsPerSeed, rowLength(entity < firstTrack ? artists : tracks, entity)),
    count(entity, tally) {
      const { offsets, items, positions, strengths, totals } = entity < firstTrack ? artists : tracks;
      let all = 0;
      for (let at = offsets[entity]; at < offsets[entity + 1]; at++) all += strengths[positions[at]];
      for (let at = offsets[entity]; at < offsets[entity + 1]; at++) {
        const own = strengths[positions[at]];
        tally.add(items[at], ((spinsEverywhere[entity] * own) / all) * (1 - own / totals[items[at]]) ** 2);
      }
    },
  });
}
