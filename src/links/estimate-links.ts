import type { Counts, WeeklyCounts } from "../core/counts.js";
import { Outcome, type JudgedRows, type LinkSet, type StationFit } from "../core/links.js";
import { noProgress, type Progress } from "../core/progress.js";
import type { Rows } from "../core/rows.js";
import type { LinkSettings } from "../core/settings/links.js";
import { Tally } from "../math/tally.js";
import { sumByArtist } from "./artist-sums.js";
import { coListeningStations } from "./co-listening.js";
import { modelOf } from "./models.js";
import { fitPrior, pooledPrior, type Prior } from "./priors.js";
import { prune } from "./prune.js";
import { requireLinks } from "./require-links.js";
import { childPercentile, judge, scoreTracks } from "./scores.js";
import { stackRows } from "./stack-rows.js";
import { loggedStations, type Station } from "./stations.js";

export type LinkInputs = Pick<Counts, "entities" | "catalogue" | "stations" | "weekly" | "listeners">;

type JudgedRow = Omit<JudgedRows, "offsets"> & { parent: number };

const JUDGED = { items: Uint32Array, scores: Float64Array, outcomes: Uint8Array };
const COUNTED = { ...JUDGED, hits: Uint32Array, exposure: Float64Array };

/** Each station's own prior, but for those with too few tracks, which share one pooled over their source. */
function fitPriors(stations: Station[], settings: LinkSettings, progress: Progress): Prior[] {
  const priors = stations.map((station, at) => {
    progress("Fitting priors", at + 1, stations.length);
    return fitPrior(modelOf(station.source), station, settings);
  });
  const pools = new Map(
    [...new Set(stations.map(({ source }) => source))].map((source) => {
      const ofSource = priors.filter((_, at) => stations[at].source === source);
      return [source, pooledPrior(modelOf(source), ofSource)];
    }),
  );
  return priors.map((prior, at) => {
    const borrows = prior.fit === "bounded" && stations[at].items.length < settings.poolBelowTracks;
    return (borrows && pools.get(stations[at].source)) || prior;
  });
}

/** The same weekly counts, with an empty row for each candidate that came from listeners. */
function alignWeekly({ stations, weekly }: LinkInputs, candidates: Rows): WeeklyCounts {
  const offsets = new Uint32Array(candidates.items.length + 1);
  for (let parent = 0; parent + 1 < candidates.offsets.length; parent++) {
    const [start, end] = [candidates.offsets[parent], candidates.offsets[parent + 1]];
    if (start === end) continue;
    const logged = weekly.offsets.subarray(stations.offsets[parent] + 1, stations.offsets[parent + 1] + 1);
    if (logged.length > 0) offsets.set(logged, start + 1);
    else offsets.fill(offsets[start], start + 1, end + 1);
  }
  return { ...weekly, offsets };
}

/** Judges every candidate link of all six kinds. */
export function judgeLinks(
  counts: LinkInputs,
  settings: LinkSettings,
  progress: Progress = noProgress,
): LinkSet {
  const { entities, listeners, catalogue } = counts;
  const entityCount = entities.keys.length;
  const fromLogs = loggedStations(entities, counts.stations);
  const logged = new Set(fromLogs.map(({ parent }) => parent));
  const derived = coListeningStations({ entities, listeners, logged }, settings, progress);
  const stations = [...fromLogs, ...derived].sort((a, b) => a.parent - b.parent);
  const priors = fitPriors(stations, settings, progress);

  const fits = new Map<number, StationFit>();
  const childRows: (Station & JudgedRow)[] = [];
  const artistRows: JudgedRow[] = [];
  const tally = new Tally();
  stations.forEach((station, at) => {
    const { parent, source } = station;
    const scores = scoreTracks(modelOf(source), priors[at], station, settings.scoreQuantile);
    const children = judge(scores, childPercentile(source, settings), settings.keepTies);
    const row = { ...station, scores, outcomes: children.outcomes };
    const sums = sumByArtist(row, entities.performers, tally);
    const summed = judge(sums.scores, settings.artistPercentile, settings.keepTies);
    const artists = source === "artist-listens" ? children : summed;
    childRows.push(row);
    artistRows.push({ parent, ...sums, outcomes: summed.outcomes });
    fits.set(parent, {
      source,
      priorAlpha: priors[at].alpha,
      priorBeta: priors[at].beta,
      priorFit: priors[at].fit,
      trackThreshold: children.threshold,
      artistThreshold: artists.threshold,
      trackTiesKept: children.tiesKept,
      artistTiesKept: artists.tiesKept,
    });
    progress("Scoring links", at + 1, stations.length);
  });

  const candidates = stackRows(childRows, entityCount, COUNTED);
  const linkSet: LinkSet = {
    fits,
    candidates,
    weekly: alignWeekly(counts, candidates),
    artistSums: stackRows(artistRows, entityCount, JUDGED),
    catalogue: {
      ...catalogue,
      scores: new Float64Array(catalogue.items.length).fill(1),
      outcomes: new Uint8Array(catalogue.items.length).fill(Outcome.linked),
    },
  };
  prune(linkSet, settings.minLinks);
  return linkSet;
}

/** Like `judgeLinks`, but throws `NO_LINKS`, saying why, if none is kept. */
export function estimateLinks(counts: LinkInputs, settings: LinkSettings, progress?: Progress): LinkSet {
  const linkSet = judgeLinks(counts, settings, progress);
  requireLinks(linkSet, settings, counts.listeners.items.length > 0);
  return linkSet;
}
