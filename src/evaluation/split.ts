import { HorotoneError } from "../core/errors.js";
import { Outcome } from "../core/links.js";
import { rowOf } from "../core/rows.js";
import type { RankerData } from "../ranking/signals/tables.js";
import {
  groupCount,
  HELD_OUT_SHARE,
  holdOutListeners,
  holdOutStations,
  loggedParents,
  stationHistories,
  type Case,
  type HoldOut,
  type HoldOutTerms,
} from "../ranking/validation/hold-out.js";

/** With fewer listeners than this, stations make the better test if there are any. */
const MIN_LISTENERS = 20;

/** Hides the last quarter of the weeks. From a station's earlier tracks, those that then join its rotation must be found. */
function holdOutLastWeeks(observations: RankerData, { maxCases, random }: HoldOutTerms): HoldOut {
  const { entities, linkSet } = observations;
  const { candidates, weekly, fits } = linkSet;
  const weekCount = weekly.weeks.reduce((last, week) => Math.max(last, week), 0) + 1;
  const firstWeek = weekly.weeks.reduce((first, week) => Math.min(first, week), weekCount - 1);
  const cut = weekCount - Math.floor(HELD_OUT_SHARE * (weekCount - firstWeek));
  const [hits, exposure, plays] = [
    candidates.hits.slice(),
    candidates.exposure.slice(),
    entities.plays.slice(),
  ];

  const byStation = loggedParents(observations).map((station): Case[] => {
    const entries = Array.from(rowOf(candidates, station), (_, at) => candidates.offsets[station] + at);
    for (const at of entries) {
      const [start, end] = [weekly.offsets[at], weekly.offsets[at + 1]];
      if (start === end) continue;
      for (let week = start; week < end; week++) if (weekly.weeks[week] >= cut) hits[at] -= weekly.hits[week];
      plays[candidates.items[at]] = Math.max(0, plays[candidates.items[at]] - candidates.hits[at] + hits[at]);
      // Exposure is not stored by week. Days are taken to be spread evenly, and starts to follow completions.
      const since = weekly.weeks[start];
      exposure[at] =
        fits.get(station)!.source === "spins"
          ? (exposure[at] * Math.max(0, cut - since)) / (weekCount - since)
          : Math.round((exposure[at] * hits[at]) / candidates.hits[at]);
    }
    const earlier = entries.filter((at) => exposure[at] > 0);
    const joined = entries.filter(
      (at) => exposure[at] === 0 && candidates.outcomes[at] !== Outcome.belowThreshold,
    );
    if (earlier.length === 0 || joined.length === 0) return [];
    const tracks = earlier.map((at) => candidates.items[at]);
    const [known, relevant] = [new Set(tracks), new Set(joined.map((at) => candidates.items[at]))];
    return stationHistories(
      tracks,
      earlier.map((at) => hits[at]),
      random,
    ).map((seeds) => ({ group: station, seeds, known, relevant }));
  });
  const all = byStation.flat();
  const stride = Math.ceil(all.length / maxCases);
  return {
    of: "stations",
    by: "time",
    kind: "Track",
    cases: all.filter((_, at) => at % stride === 0),
    rest: {
      ...observations,
      entities: { ...entities, plays },
      linkSet: {
        ...linkSet,
        candidates: { ...candidates, hits, exposure },
        weekly: { ...weekly, hits: weekly.hits.map((count, at) => (weekly.weeks[at] < cut ? count : 0)) },
      },
    },
  };
}

/** The best test that the data allows: listeners, else the stations' last weeks, else whole stations. */
export function testSplit(observations: RankerData, terms: HoldOutTerms): HoldOut {
  const listeners = holdOutListeners(observations, terms);
  if (groupCount(listeners) >= MIN_LISTENERS) return listeners;
  for (const holdOut of [holdOutLastWeeks, holdOutStations]) {
    const split = holdOut(observations, terms);
    if (split.cases.length > 0) return split;
  }
  if (listeners.cases.length > 0) return listeners;
  throw new HorotoneError(
    "BAD_USER_INPUT",
    "There is too little data to hold any out. Evaluation needs a listener with four items, " +
      "four stations, or four weeks of dated plays in the last of which a station takes up new tracks.",
  );
}
