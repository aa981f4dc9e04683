import type { BuildRecord, StationEvidence } from "../core/build.js";
import type { Window } from "../core/counts.js";
import { Outcome } from "../core/links.js";
import { DAY_SECONDS } from "../core/time.js";
import { modelOf, priorOf, type Belief, type ConjugateModel } from "../links/models.js";
import { passMark } from "../links/scores.js";
import { dayText } from "../text/dates.js";
import type { Candidate } from "./candidate.js";
import type { CandidateEvidence, CountedChild, Distribution, Shortfall } from "./explanation.js";
import { moreHitsNeeded } from "./shortfall.js";
import { scoreToBeat, standingOf } from "./standing.js";

const INTERVAL_TAIL = 0.05;

function describe(model: ConjugateModel, belief: Belief): Distribution {
  const interval = {
    low: model.quantile(belief, INTERVAL_TAIL),
    high: model.quantile(belief, 1 - INTERVAL_TAIL),
  };
  return { family: model.family, ...belief, mean: model.mean(belief), interval };
}

/** The hits of some candidates, for every week from the station's first to its last. */
function weeklyHits(
  { weekly }: StationEvidence,
  positions: number[],
  window: Window | null,
): CandidateEvidence["weekly"] {
  const { offsets, weeks, hits } = weekly;
  if (!window || positions.every((at) => offsets[at] === offsets[at + 1])) return [];
  const first = weeks.reduce((a, b) => Math.min(a, b));
  const last = weeks.reduce((a, b) => Math.max(a, b));
  const series = Array.from({ length: last - first + 1 }, (_, week) => ({
    weekStart: dayText(Date.parse(window.from) / 1000 + (first + week) * 7 * DAY_SECONDS),
    hits: 0,
  }));
  for (const at of positions) {
    for (let entry = offsets[at]; entry < offsets[at + 1]; entry++)
      series[weeks[entry] - first].hits += hits[entry];
  }
  return series;
}

/** `parts` are the candidate itself or, for an artist, its tracks, best first. The best takes the extra hits. */
function shortfallOf(
  evidence: CandidateEvidence,
  parts: CountedChild[],
  siblingScores: Float64Array,
): Shortfall {
  const { score, threshold, tiesKept, tracks } = evidence;
  const bar = { threshold: scoreToBeat(siblingScores, evidence.thresholdPercentile), tiesKept };
  const rest = score - parts[0].score;
  const moreTracks = Math.floor(((bar.threshold - score) * tracks.length) / score) + 1;
  return {
    gap: Math.max(0, threshold - score),
    moreHits: moreHitsNeeded(parts[0], evidence, (better) => rest + better >= passMark(bar)),
    moreTracks: tracks.length > 0 && moreTracks < 2 ** 31 ? moreTracks : null,
  };
}

/** Every number behind one candidate, with its standing and what it lacks. */
export function candidateEvidence(
  { station, siblings, at, outcome, score, threshold, isArtist, own, tracks }: Candidate,
  { settings, window }: Pick<BuildRecord, "settings" | "window">,
): CandidateEvidence {
  const { fit } = station;
  const parts = own ? [own] : tracks.toSorted((a, b) => b.score - a.score);
  const model = modelOf(fit.source);
  const evidence: CandidateEvidence = {
    source: fit.source,
    hits: parts.reduce((sum, { hits }) => sum + hits, 0),
    exposure: own?.exposure ?? null,
    prior: describe(model, priorOf(fit)),
    priorFit: fit.priorFit,
    rawRate: own?.exposure ? own.hits / own.exposure : null,
    posterior: own ? describe(model, own.posterior) : null,
    score,
    scoreQuantile: settings.scoreQuantile,
    threshold,
    thresholdPercentile: isArtist ? settings.artistPercentile : settings.trackPercentile,
    tiesKept: isArtist ? fit.artistTiesKept : fit.trackTiesKept,
    standing: standingOf(siblings, at),
    weekly: weeklyHits(
      station,
      parts.map(({ position }) => position),
      window,
    ),
    tracks: own ? [] : parts,
    shortfall: null,
  };
  if (outcome === Outcome.belowThreshold) evidence.shortfall = shortfallOf(evidence, parts, siblings.scores);
  return evidence;
}
