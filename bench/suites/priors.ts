import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { estimateStation, type StationEstimate } from "../../src/links/estimate-station.js";
import { randomNormal, seededRandom, type Random } from "../../src/math/random.js";
import type { Suite } from "../suite.js";

const STATIONS = 1000;
const RUNS = 5;
const TARGET = 5;
const AGREEMENT = 1e-4;

/** Alpha, beta, threshold and links of each station. */
type PeerRuns = Record<string, { seconds: number; stations: number[][] }>;

/** Simulated counts with heavy tails: a row of hits and a row of exposure per station, the live stations first. */
function simulateCounts(tracks: number, random: Random): Uint32Array {
  const counts = new Uint32Array(STATIONS * 2 * tracks);
  const noisy = (mean: number, variance: number): number =>
    Math.max(0, Math.round(mean + Math.sqrt(variance) * randomNormal(random)));
  for (let station = 0; station < STATIONS; station++) {
    const level = 0.5 * randomNormal(random);
    for (let at = station * 2 * tracks, end = at + tracks; at < end; at++) {
      if (station < STATIONS / 2) {
        const days = (counts[at + tracks] = 1 + Math.floor(183 * Math.sqrt(random())));
        const expected = days * Math.exp(level - 3 + 1.2 * randomNormal(random));
        counts[at] = 1 + noisy(expected, expected);
      } else {
        const starts = (counts[at + tracks] = Math.ceil(Math.exp(3 + 1.5 * randomNormal(random))));
        const rate = 1 / (1 + Math.exp(-0.5 - level - 0.7 * randomNormal(random)));
        counts[at] = Math.min(starts, noisy(starts * rate, starts * rate * (1 - rate)));
      }
    }
  }
  return counts;
}

function estimateAll(counts: Uint32Array, tracks: number): { seconds: number; stations: StationEstimate[] } {
  const started = performance.now();
  const stations = Array.from({ length: STATIONS }, (_, station) => {
    const [hits, exposure] = [0, 1].map((row) =>
      counts.subarray((2 * station + row) * tracks, (2 * station + row + 1) * tracks),
    );
    return estimateStation(
      station < STATIONS / 2 ? { spins: hits, days: exposure } : { successes: hits, trials: exposure },
    );
  });
  return { seconds: (performance.now() - started) / 1000, stations };
}

/** One thread each, the best of five runs. The results must agree, so that both sides did the same work. */
export const run: Suite = async ({ scale, cache, python }) => {
  const tracks = scale === "paper" ? 5000 : 1000;
  const counts = simulateCounts(tracks, seededRandom(1));
  const path = join(cache, "priors.u32");
  writeFileSync(path, counts);
  const [ours] = Array.from({ length: RUNS }, () => estimateAll(counts, tracks)).sort(
    (a, b) => a.seconds - b.seconds,
  );
  const peers = await python<PeerRuns>("priors.py", path, String(tracks), String(RUNS));
  return Object.entries(peers).map(([name, { seconds, stations }]) => {
    ours.stations.forEach(({ prior, threshold }, at) => {
      const figures = [prior.alpha, prior.beta, threshold];
      if (figures.every((value, field) => Math.abs(value / stations[at][field] - 1) < AGREEMENT)) return;
      throw new Error(
        `Station ${at}: ${name} gives ${stations[at].join(", ")}, and Horotone ${figures.join(", ")}`,
      );
    });
    const ratio = seconds / ours.seconds;
    return {
      work: `Priors and scores, 1,000 simulated stations of ${tracks.toLocaleString("en")} tracks`,
      ours: ours.seconds,
      unit: "s",
      peer: { name: `SciPy, ${name}`, value: seconds },
      ratio,
      target: { text: `${TARGET} times`, met: ratio >= TARGET },
    };
  });
};
