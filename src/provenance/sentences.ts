import type { EvidenceSource } from "../core/links.js";
import { counted, countText } from "../text/numbers.js";
import type { CandidateEvidence } from "./explanation.js";

/** A week is called out when it holds this share of at least this many hits, in a log of at least this many weeks. */
const BURST = { share: 0.6, hits: 5, weeks: 4 };

const HIT_NOUNS: Record<EvidenceSource, string> = {
  spins: "spin",
  completions: "completion",
  listens: "shared listener",
  "artist-listens": "shared listener",
};

/** Three digits, or as many more as it takes to tell `value` from `other`. */
export function figure(value: number, other = NaN): string {
  let digits = 3;
  while (digits < 9 && value !== other && value.toPrecision(digits) === other.toPrecision(digits)) digits++;
  return String(Number(value.toPrecision(digits)));
}

/** Such as "12 spins in 40 days". `exposure` is null for a total over tracks. */
export function countsText(source: EvidenceSource, hits: number, exposure: number | null): string {
  const text = counted(hits, HIT_NOUNS[source]);
  if (exposure === null) return text;
  if (source === "spins") return `${text} in ${counted(exposure, "day")}`;
  return source === "completions"
    ? `${text} in ${counted(exposure, "start")}`
    : `${text} among ${counted(exposure, "listener")}`;
}

function basisText({ source, hits, exposure, tracks, score, threshold }: CandidateEvidence): string {
  const scoreText = figure(score, threshold);
  if (tracks.length === 0) {
    const unit =
      source === "spins"
        ? "spins a day"
        : source === "completions"
          ? "completions per start"
          : "of those listeners";
    return `${countsText(source, hits, exposure)}. Its score, a cautious estimate of ${scoreText} ${unit},`;
  }
  // One listener may be shared by several tracks, so listeners do not add up.
  const total =
    source === "listens"
      ? `the best with ${countsText(source, tracks[0].hits, tracks[0].exposure)}`
      : `with ${countsText(source, hits, null)}`;
  return `${counted(tracks.length, "track")}, ${total}. The sum of track scores, ${scoreText},`;
}

function verdictText({
  score,
  threshold,
  shortfall,
  tiesKept,
  standing,
  posterior,
  source,
}: CandidateEvidence): string {
  const bar = `the threshold of ${figure(threshold, score)}`;
  const siblings = counted(
    standing.siblingCount,
    posterior && source !== "artist-listens" ? "track" : "artist",
  );
  const rank = `ranks ${countText(standing.rank)} of ${siblings}`;
  if (!shortfall)
    return tiesKept ? `equals ${bar}, which nothing beats, and ${rank}.` : `is above ${bar} and ${rank}.`;
  return shortfall.gap > 0
    ? `is ${figure(shortfall.gap)} short of ${bar} and ${rank}.`
    : `only equals ${bar}, which it must beat, and ${rank}.`;
}

function shortfallText({ shortfall, source, tracks }: CandidateEvidence): string {
  if (!shortfall) return "";
  const { moreHits, moreTracks } = shortfall;
  const where = tracks.length > 0 ? " on its best track" : "";
  const ways = [
    moreHits !== null && `${counted(moreHits, `more ${HIT_NOUNS[source]}`)}${where}`,
    moreTracks !== null && `${counted(moreTracks, "more track")} like its others`,
  ].filter(Boolean);
  return ways.length > 0
    ? ` It needs about ${ways.join(", or ")}.`
    : " No further plays of it alone would link it.";
}

function burstText({ weekly, hits, source }: CandidateEvidence): string {
  const burst = weekly.find((week) => week.hits >= Math.max(BURST.hits, BURST.share * hits));
  if (!burst || weekly.length < BURST.weeks) return "";
  return ` The week of ${burst.weekStart} alone had ${countsText(source, burst.hits, null)}.`;
}

/** A candidate's counts, its score against the threshold, and what it lacks. Follows a colon. */
export function evidenceText(evidence: CandidateEvidence): string {
  return `${basisText(evidence)} ${verdictText(evidence)}${shortfallText(evidence)}${burstText(evidence)}`;
}
