import type { BuildEvidence } from "../../core/build.js";
import type { RankedKind } from "../../core/ranker-model.js";
import { DAY_SECONDS } from "../../core/time.js";
import type { Graph } from "../../graph/graph.js";
import { eachLogged } from "../../links/histories.js";
import { sum } from "../../math/arrays.js";
import type { Tally } from "../../math/tally.js";
import type { Seed } from "../recommender.js";

type Dated = Pick<BuildEvidence, "entities" | "listeners" | "linkSet" | "window">;

/** The window is cut between weeks into at most this many periods, with about as many plays in each. */
const PERIODS = 16;
/** Plays come in bursts, so more than this many are not counted as further proof. */
const MAX_PLAYS = 500;

/** Visits every dated play of a track, artist or station. A listener counts once, in the week of her last play. */
function eachPlay(
  { entities, listeners, linkSet, window }: Dated,
  visit: (entity: number, week: number, plays: number) => void,
): void {
  const { offsets, items } = entities.performers;
  const withArtists = (item: number, week: number, plays: number): void => {
    visit(item, week, plays);
    for (let credit = offsets[item]; credit < offsets[item + 1]; credit++) visit(items[credit], week, plays);
  };
  const { weekly, candidates } = linkSet;
  eachLogged(linkSet, (at, station) => {
    for (let entry = weekly.offsets[at]; entry < weekly.offsets[at + 1]; entry++) {
      withArtists(candidates.items[at], weekly.weeks[entry], weekly.hits[entry]);
      visit(station, weekly.weeks[entry], weekly.hits[entry]);
    }
  });
  const first = Date.parse(window?.from ?? "") / 1000;
  for (let at = 0; at < listeners.items.length; at++) {
    const seconds = listeners.lastPlayedAt[at] - first;
    if (seconds >= 0) withArtists(listeners.items[at], Math.floor(seconds / (7 * DAY_SECONDS)), 1);
  }
}

/** For k up to `MAX_PLAYS`, the log of a(a + 1)…(a + k − 1) / share^k. */
function logRising(a: number, share: number): Float64Array {
  const logs = new Float64Array(MAX_PLAYS + 1);
  for (let k = 0; k < MAX_PLAYS; k++) logs[k + 1] = logs[k] + Math.log((a + k) / share);
  return logs;
}

/**
 * For each entity, the posterior mean of its present rate of play over its mean rate. Either its plays follow the
 * calendar of all plays, or its rate changed at the end of one period. After such a change, the share of its plays that
 * come later has a Beta prior that is worth two plays and centred on the calendar's share.
 */
export function freshnessOf(data: Dated, changeOdds: number): Float32Array {
  const freshness = new Float32Array(data.entities.keys.length).fill(1);
  const byWeek = new Float64Array(2 ** 16);
  eachPlay(data, (_, week, plays) => (byWeek[week] += plays));
  const total = sum(byWeek);
  if (total === 0 || changeOdds === 0) return freshness;
  let passed = 0;
  const periodOf = Uint8Array.from(
    byWeek,
    (plays) => (PERIODS * ((passed += plays) - plays / 2)) / (total + 1),
  );
  const calendar = new Float64Array(PERIODS);
  byWeek.forEach((plays, week) => (calendar[periodOf[week]] += plays / total));
  const cuts = [...calendar.keys()]
    .filter((period) => calendar[period] > 0)
    .slice(0, -1)
    .map((period) => {
      const later = sum(calendar.subarray(period + 1));
      return {
        period,
        later,
        before: logRising(2 - 2 * later, 1 - later),
        after: logRising(2 * later, later),
      };
    });

  const counts = new Float32Array(freshness.length * PERIODS);
  eachPlay(data, (entity, week, plays) => (counts[entity * PERIODS + periodOf[week]] += plays));
  const all = logRising(2, 1);
  const logOdds = new Float64Array(cuts.length);
  const ratios = new Float64Array(cuts.length);
  return freshness.map((_, entity) => {
    const own = counts.subarray(entity * PERIODS, (entity + 1) * PERIODS);
    const played = sum(own);
    if (played === 0) return 1;
    const plays = Math.min(played, MAX_PLAYS);
    let [earlier, likeliest] = [0, 0];
    cuts.forEach(({ period, later, before, after }, at) => {
      const early = Math.round((plays * (earlier += own[period])) / played);
      logOdds[at] = before[early] + after[plays - early] - all[plays];
      ratios[at] = (2 * later + plays - early) / (2 + plays) / later;
      likeliest = Math.max(likeliest, logOdds[at]);
    });
    let weights = Math.exp(-likeliest);
    let weighted = weights;
    for (let at = 0; at < cuts.length; at++) {
      const weight = (changeOdds / cuts.length) * Math.exp(logOdds[at] - likeliest);
      weights += weight;
      weighted += weight * ratios[at];
    }
    return weighted / weights;
  });
}

/** Multiplies the votes for each entity of a kind by its freshness. */
export function weighByFreshness(
  graph: Graph,
  freshness: Float32Array,
  seeds: readonly Seed[],
  kind: RankedKind,
  { touched, values, size }: Tally,
): void {
  // Someone who asks for a track or station that has faded, such as a Christmas song, wants others of its season.
  const isSeasonal = (entity: number): boolean =>
    entity < freshness.length && ["Track", "Station"].includes(graph.kind(entity));
  const heed = seeds.reduce(
    (most, { entity }) => Math.max(most, isSeasonal(entity) ? Math.min(1, 2 * freshness[entity]) : 1),
    0,
  );
  const isTrack = kind === "Track";
  for (let at = 0; at < size; at++) {
    const entity = touched[at];
    const ratio = entity < freshness.length ? freshness[entity] : 1;
    // Votes grow with the root of plays. A track's fall counts in full, and an artist's rise is her new tracks'.
    const root = Math.sqrt(ratio);
    const factor = isTrack ? Math.min(ratio, root) : Math.min(1, root);
    values[entity] *= heed < 1 ? factor ** heed : factor;
  }
}
