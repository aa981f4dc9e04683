import { minSharedListeners } from "../links/co-listening.js";
import { counted } from "../text/numbers.js";
import type { OutsidePlays } from "./explanation.js";
import type { Finding, Pair } from "./pair.js";
import { countsText } from "./sentences.js";

/** The parent's plays of the child, or of an artist's tracks, that the window left out. */
function outsidePlays({ graph, outside, child }: Pair): OutsidePlays | undefined {
  const isChild = (key: string): boolean => {
    const track = graph.find({ kind: "Track", key });
    if (child.kind === "Artist")
      return track !== undefined && graph.performers(track).includes(child.entity ?? -1);
    return track === undefined ? key === child.key : track === child.entity;
  };
  let found: OutsidePlays | undefined;
  for (const { trackKeys, plays, lastPlayed } of outside) {
    trackKeys.forEach((key, at) => {
      if (!isChild(key)) return;
      const latest = found && found.lastPlayed > lastPlayed[at] ? found.lastPlayed : lastPlayed[at];
      found = { plays: (found?.plays ?? 0) + plays[at], lastPlayed: latest };
    });
  }
  return found;
}

function noStationReason({ parent, build }: Pair, during: string): string {
  if (parent.kind === "Station") return `the station has no spins${during}.`;
  const listeners = counted(build.settings.minSeedListeners, "listener");
  return `${parent.label} has no station. That takes plays on an artist station${during}, or ${listeners}, of whom several share something else.`;
}

/** Why a station or seed artist has no candidate for the child. */
export function noCandidate(pair: Pair): Finding {
  const { graph, build, parent, child } = pair;
  const during = build.window ? ` from ${build.window.from} to ${build.window.to}` : "";
  const outsideWindow = outsidePlays(pair);
  if (outsideWindow) {
    const plays = counted(outsideWindow.plays, parent.kind === "Station" ? "spin" : "play");
    const reason = `it had ${plays} there, the last on ${outsideWindow.lastPlayed}, but none in the window${during}.`;
    return { outcome: "OUTSIDE_WINDOW", outsideWindow, reason };
  }

  const noData = (reason: string): Finding => ({ outcome: "NO_DATA", reason });
  for (const end of [parent, child]) {
    if (end.entity === undefined)
      return noData(
        `${end.label} is not in this build: no catalogue lists it, and it has no plays${during}.`,
      );
    if (graph.isProvisional(end.entity))
      return noData(`${end.label} was added after this build, and came with no plays that join them.`);
  }
  if (pair.stations.length === 0) return noData(noStationReason(pair, during));
  const [{ fit, candidates }] = pair.stations;
  const what = child.kind === "Track" ? "it" : "any of that artist's tracks";
  if (fit.source === "spins") return noData(`the station did not spin ${what}${during}.`);
  if (fit.source === "completions") return noData(`the artist's station did not start ${what}${during}.`);
  if (fit.source === "artist-listens" && child.kind === "Track") {
    return noData("the artist's listeners were logged without titles, so it links only to artists.");
  }
  const [trials] = candidates.exposure;
  if (candidates.items.length < build.settings.maxSeedCandidates) {
    // Telling none from one would show what that one played.
    const { minSeedListeners } = build.settings;
    const few = minSharedListeners(build.settings) > 1 ? "fewer than two" : "none";
    const rare = minSeedListeners > 1 ? `, or it has fewer than ${minSeedListeners} listeners in all` : "";
    return noData(
      `of ${counted(trials, "listener")} of ${parent.label}, ${few} played ${what}${during}${rare}.`,
    );
  }
  const cut = countsText(
    fit.source,
    candidates.hits.reduce((a, b) => Math.min(a, b)),
    trials,
  );
  const judged = counted(candidates.items.length, "candidate");
  return {
    outcome: "CAPPED",
    reason: `only the ${judged} with the most shared listeners are judged, and it is not among them. The last has ${cut}.`,
  };
}
