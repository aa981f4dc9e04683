import type { Listeners } from "../../core/counts.js";
import { kindRange, type Entities } from "../../core/entities.js";
import type { ByKind, RankedKind, VoteRows } from "../../core/ranker-model.js";
import { transpose, type Rows } from "../../core/rows.js";
import { Tally } from "../../math/tally.js";
import { rowLength, voteRows } from "./vote-rows.js";

/** A rate is divided by the candidate's listeners to this power, so that hits do not follow from everything. */
const POPULARITY_DISCOUNT = 0.3;
/** A seed with n listeners has a say of n / (n + this): the weight that a Beta posterior gives to its data. */
const PRIOR_LISTENERS = 3;
const VOTES_PER_ARTIST = 256;
const VOTES_PER_TRACK = 128;
/** On large data, rows are shortened to this many votes in all, and listeners sampled to this many steps. */
const VOTE_BUDGET = 14e6;
const STEP_BUDGET = 4e8;

/** Each listener's tracks, and each listener's artists: those played by name, and the performers of the tracks. */
export function historiesByKind(entities: Entities, listeners: Listeners): ByKind<Rows> {
  const firstTrack = kindRange(entities, "Track").start;
  const { offsets: credits, items: performers } = entities.performers;
  const listenerCount = listeners.offsets.length - 1;
  const rows = (capacity: number): Rows => ({
    offsets: new Uint32Array(listenerCount + 1),
    items: new Uint32Array(capacity),
  });
  let creditCount = 0;
  for (const item of listeners.items) creditCount += Math.max(1, credits[item + 1] - credits[item]);
  const [tracks, artists] = [rows(listeners.items.length), rows(creditCount)];
  const seen = new Tally();
  for (let listener = 0, end = 0; listener < listenerCount; listener++) {
    seen.reset(firstTrack);
    for (let at = listeners.offsets[listener]; at < listeners.offsets[listener + 1]; at++) {
      const item = listeners.items[at];
      if (item < firstTrack) seen.add(item, 1);
      else tracks.items[end++] = item;
      for (let credit = credits[item]; credit < credits[item + 1]; credit++) seen.add(performers[credit], 1);
    }
    tracks.offsets[listener + 1] = end;
    artists.items.set(seen.touched.subarray(0, seen.size), artists.offsets[listener]);
    artists.offsets[listener + 1] = artists.offsets[listener] + seen.size;
  }
  const trimmed = ({ offsets, items }: Rows): Rows => ({
    offsets,
    items: items.subarray(0, offsets[listenerCount]),
  });
  return { Track: trimmed(tracks), Artist: trimmed(artists) };
}

/** The largest cap that keeps the sum of the capped `costs` within `budget`, to within a factor of 1.5. */
function capWithin(costs: Float64Array, budget: number): number {
  let cap = budget;
  while (costs.reduce((sum, cost) => sum + Math.min(cost, cap), 0) > budget) cap /= 1.5;
  return cap;
}

export interface CoListening {
  votes: ByKind<VoteRows>;
  /** For each entity. */
  listenerCounts: Float32Array;
}

/**
 * For a seed s and a candidate c, the vote is (rate / listeners(c)^0.3)², where the rate is the share of s's
 * listeners who played c. A listener with n items counts 1/√n, since broad tastes say less. `wanted` limits the seeds.
 */
export function coListening(
  entities: Entities,
  listeners: Listeners,
  wanted?: ReadonlySet<number>,
): CoListening {
  const entityCount = entities.keys.length;
  const firstTrack = kindRange(entities, "Track").start;
  const histories = historiesByKind(entities, listeners);
  const fans = {
    Track: transpose(histories.Track, entityCount),
    Artist: transpose(histories.Artist, firstTrack),
  };
  const fansOf = (seed: number): Rows => (seed < firstTrack ? fans.Artist : fans.Track);
  const listenerCounts = new Float32Array(entityCount).map((_, seed) => rowLength(fansOf(seed), seed));
  const discounts = listenerCounts.map((count) => (count + 1) ** -POPULARITY_DISCOUNT);
  const votesPerRoot = VOTE_BUDGET / listenerCounts.reduce((sum, count) => sum + Math.sqrt(count), 0);

  const votesFor = (kind: RankedKind): VoteRows => {
    const { offsets, items } = histories[kind];
    // A track reaches other artists through its own artist.
    const rowCount = kind === "Track" ? entityCount : firstTrack;
    const steps = new Float64Array(rowCount).map((_, seed) => {
      const { offsets: from, items: who } = fansOf(seed);
      let sum = 0;
      for (let at = from[seed]; at < from[seed + 1]; at++) sum += offsets[who[at] + 1] - offsets[who[at]];
      return sum;
    });
    // Artists and tracks have a budget each, or the many tracks would starve the few artists.
    const caps = [steps.subarray(0, firstTrack), steps.subarray(firstTrack)].map((costs) =>
      capWithin(costs, STEP_BUDGET),
    );
    return voteRows({
      rowCount,
      entityCount,
      limit: (seed) => {
        if (wanted?.has(seed) === false) return 0;
        const affordable = Math.ceil(votesPerRoot * Math.sqrt(listenerCounts[seed]));
        return Math.min(
          steps[seed],
          seed < firstTrack ? VOTES_PER_ARTIST : Math.min(VOTES_PER_TRACK, affordable),
        );
      },
      count: (seed, tally) => {
        const { offsets: from, items: who } = fansOf(seed);
        const stride = Math.max(1, steps[seed] / caps[seed < firstTrack ? 0 : 1]);
        let sampled = 0;
        for (let at = from[seed]; at < from[seed + 1]; at += stride, sampled++) {
          const listener = who[Math.floor(at)];
          const end = offsets[listener + 1];
          const weight = 1 / Math.sqrt(end - offsets[listener] + 1);
          for (let play = offsets[listener]; play < end; play++) tally.add(items[play], weight);
        }
        const { touched, values, size } = tally;
        for (let at = 0; at < size; at++)
          values[touched[at]] = (values[touched[at]] * discounts[touched[at]]) ** 2;
        return sampled / (sampled + PRIOR_LISTENERS);
      },
    });
  };
  return { votes: { Track: votesFor("Track"), Artist: votesFor("Artist") }, listenerCounts };
}
