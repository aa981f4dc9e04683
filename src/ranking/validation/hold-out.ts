import type { Listeners } from "../../core/counts.js";
import { kindOf, kindRange } from "../../core/entities.js";
import { Outcome } from "../../core/links.js";
import type { RankedKind } from "../../core/ranker-model.js";
import { rowOf } from "../../core/rows.js";
import { isLogged } from "../../links/histories.js";
import { shuffle, type Random } from "../../math/random.js";
import type { RankerData } from "../signals/tables.js";
import { keepEntries } from "./keep-entries.js";

/** One history to recommend from, and the answers. */
export interface Case {
  /** The listener or station. Cases of one group are not independent. */
  group: number;
  seeds: number[];
  /** What is never recommended, because the history has it. */
  known: ReadonlySet<number>;
  relevant: ReadonlySet<number>;
}

export interface HoldOut {
  of: "listeners" | "stations";
  by: "time" | "chance";
  kind: RankedKind;
  cases: Case[];
  /** What is left to learn from. The stations derived from listeners are stale: `relink` renews them. */
  rest: RankerData;
}

export interface HoldOutTerms {
  maxCases: number;
  random: Random;
}

export const HELD_OUT_SHARE = 0.25;
const MAX_SEEDS = 100;
/** A station stands in for several listeners, each with a history of this many tracks drawn from its rotation. */
const SEEDS_PER_STATION_CASE = 10;
const CASES_PER_STATION = 8;

/** Hides a quarter of some listeners' items: the last played where there are dates. */
export function holdOutListeners(observations: RankerData, { maxCases, random }: HoldOutTerms): HoldOut {
  const { entities, listeners } = observations;
  const { offsets, items, lastPlayedAt, keys } = listeners;
  const firstTrack = kindRange(entities, "Track").start;
  const trackPlays = items.reduce((sum, item) => sum + Number(item >= firstTrack), 0);
  const kind = 2 * trackPlays >= items.length ? "Track" : "Artist";
  const kept = new Uint8Array(items.length).fill(1);
  const plays = entities.plays.slice();
  const cases: Case[] = [];
  for (const listener of shuffle(Uint32Array.from(keys.keys()), random)) {
    if (cases.length === maxCases) break;
    const entries = Array.from(rowOf(listeners, listener), (_, at) => offsets[listener] + at);
    const newestFirst = shuffle(entries, random).sort((a, b) => lastPlayedAt[b] - lastPlayedAt[a]);
    const ofKind = newestFirst.filter((at) => kindOf(entities, items[at]) === kind);
    const hidden = ofKind.slice(0, Math.floor(HELD_OUT_SHARE * ofKind.length));
    if (hidden.length === 0) continue;
    for (const at of hidden) {
      kept[at] = 0;
      for (const entity of [items[at], ...rowOf(entities.performers, items[at])]) {
        plays[entity] = Math.max(0, plays[entity] - listeners.plays[at]);
      }
    }
    const history = newestFirst.filter((at) => kept[at]).map((at) => items[at]);
    const relevant = new Set(hidden.map((at) => items[at]));
    cases.push({ group: listener, seeds: history.slice(0, MAX_SEEDS), known: new Set(history), relevant });
  }
  const { positions, ...rows } = keepEntries(listeners, (at) => kept[at] === 1);
  const rest: Listeners = {
    ...rows,
    keys,
    plays: positions.map((at) => listeners.plays[at]),
    lastPlayedAt: positions.map((at) => lastPlayedAt[at]),
  };
  return {
    of: "listeners",
    by: 2 * lastPlayedAt.filter(Boolean).length > items.length ? "time" : "chance",
    kind,
    cases,
    rest: { ...observations, entities: { ...entities, plays }, listeners: rest },
  };
}

export function loggedParents({ linkSet }: RankerData): number[] {
  return [...linkSet.fits.keys()]
    .filter((parent) => isLogged(linkSet.fits.get(parent)))
    .sort((a, b) => a - b);
}

/** Histories that a station's listeners might have: its `tracks`, drawn without replacement by their `hits`. */
export function stationHistories(
  tracks: readonly number[],
  hits: readonly number[],
  random: Random,
): number[][] {
  const length = Math.min(SEEDS_PER_STATION_CASE, Math.ceil(tracks.length / 4));
  return Array.from({ length: CASES_PER_STATION }, () => {
    const arrivals = hits.map((count) => -Math.log(1 - random()) / count);
    const order = [...tracks.keys()].sort((a, b) => arrivals[a] - arrivals[b] || a - b);
    return order.slice(0, length).map((at) => tracks[at]);
  });
}

/** Hides a quarter of the stations whole. From a few tracks of one, the rest of its linked tracks must be found. */
export function holdOutStations(observations: RankerData, { maxCases, random }: HoldOutTerms): HoldOut {
  const { entities, linkSet } = observations;
  const { offsets, items, hits, outcomes } = linkSet.candidates;
  const stations = shuffle(loggedParents(observations), random);
  const hidden = stations.slice(0, Math.min(HELD_OUT_SHARE * stations.length, maxCases / CASES_PER_STATION));
  const plays = entities.plays.slice();
  const cases = hidden.flatMap((station): Case[] => {
    const entries = Array.from(rowOf(linkSet.candidates, station), (_, at) => offsets[station] + at);
    for (const at of entries) plays[items[at]] = Math.max(0, plays[items[at]] - hits[at]);
    const linked = entries.filter((at) => outcomes[at] !== Outcome.belowThreshold);
    const tracks = linked.map((at) => items[at]);
    if (tracks.length < 2) return [];
    return stationHistories(
      tracks,
      linked.map((at) => hits[at]),
      random,
    ).map((drawn, at) => {
      const known = new Set(drawn);
      // Lists are asked for by artist as often as by track, so half of the cases name only the artists.
      const seeds = at % 2 === 0 ? drawn : drawn.flatMap((track) => [...rowOf(entities.performers, track)]);
      return { group: station, seeds, known, relevant: new Set(tracks.filter((track) => !known.has(track))) };
    });
  });
  const fits = new Map(linkSet.fits);
  for (const station of hidden) fits.delete(station);
  const rest = { ...observations, entities: { ...entities, plays }, linkSet: { ...linkSet, fits } };
  return { of: "stations", by: "chance", kind: "Track", cases, rest };
}

export function groupCount({ cases }: HoldOut): number {
  return new Set(cases.map(({ group }) => group)).size;
}
