import { describe, expect, it } from "vitest";
import type { BuildRecord } from "../../src/core/build.js";
import type { Counts } from "../../src/core/counts.js";
import { Graph } from "../../src/graph/graph.js";
import { parseRef, type RefText } from "../../src/core/kinds.js";
import { linkSettings, type LinkSettings } from "../../src/core/settings/links.js";
import { estimateLinks } from "../../src/links/estimate-links.js";
import { keptLinks } from "../../src/links/kept-links.js";
import { densityCurve } from "../../src/provenance/density-curve.js";
import { explainLink } from "../../src/provenance/explain-link.js";
import type { LinkExplanation } from "../../src/provenance/explanation.js";
import { endOf } from "../../src/provenance/pair.js";
import { stationOf } from "../../src/store/station-evidence.js";
import { addLink, addSingle, amend, type Changes } from "../graph/amend.js";
import { makeCounts, rotation, type Logs } from "../links/make-counts.js";

const SPINS = [1, 1, 2, 3, 5, 9, 30, 60];
const LOGS: Logs = {
  spins: [...rotation("Jazz FM", SPINS), ...rotation("Rival", [1, 1, 2, 3, 5, 30, 9, 60, 2])],
  completions: [20, 50, 60, 70, 90].map((completions, at) => [
    "Artist 0",
    `Artist ${at}`,
    `Song ${at}`,
    completions,
    100,
  ]),
  listens: [0, 1, 2].map((listener) => [
    ["Artist 1", "Song 1"],
    [`Artist ${2 + listener}`, `Song ${2 + listener}`],
  ]),
  formats: { Jazz: ["Jazz FM"], Rock: ["Rival"] },
};
const counts = makeCounts(LOGS);
const index = (key: string): number => counts.entities.keys.indexOf(key);

interface Setup {
  data?: Counts;
  options?: Partial<LinkSettings>;
  changes?: Changes;
}

function explain(
  parentText: RefText,
  childText: RefText,
  { data = counts, options = {}, changes }: Setup = {},
): LinkExplanation {
  const settings = linkSettings.parse({ minSeedListeners: 1, ...options });
  const linkSet = estimateLinks(data, settings);
  const embedding = { rank: 2, vectors: new Float32Array(2 * data.entities.keys.length) };
  const graph = amend(new Graph({ ...data, links: keptLinks(linkSet), embedding }), changes);
  const parent = parseRef(parentText)!;
  const stations = endOf(graph, parent)
    .members.filter((member) => linkSet.fits.has(member))
    .map((member) => stationOf({ ...data, linkSet }, member));
  const build = { id: "build", settings, window: data.window, report: data.report } as BuildRecord;
  const outside = stations.flatMap(({ outsideWindow }) => outsideWindow ?? []);
  return explainLink(
    { graph, build, stations, outside, catalogue: linkSet.catalogue },
    parent,
    parseRef(childText)!,
  );
}

describe("a counted link", () => {
  it("has its counts in the sentence, and its numbers beside it", () => {
    const { linked, summary, evidence } = explain("Station:Jazz FM", "Track:Song 6");
    const { prior, posterior, score, standing, weekly, rawRate } = evidence!;
    expect(linked).toBe(true);
    expect(summary).toMatch(/^Jazz FM links to “Song 6”: 30 spins in 28 days\..* ranks 2 of 8 tracks\.$/);
    expect(posterior).toMatchObject({ family: "gamma", alpha: prior.alpha + 30, beta: prior.beta + 28 });
    expect(posterior!.interval.low).toBe(score);
    expect(posterior!.mean).toBeLessThan(rawRate!);
    expect(standing).toMatchObject({ rank: 2, siblingCount: 8, linkedCount: 2 });
    expect(weekly).toEqual([{ weekStart: "2026-01-01", hits: 30 }]);
  });

  it("gives a curve that holds nearly all of the posterior", () => {
    const curve = densityCurve(explain("Artist:Artist 0", "Track:Song 4").evidence!.posterior!);
    expect(
      curve.reduce((sum, { density }) => sum + density * (curve[1].rate - curve[0].rate), 0),
    ).toBeCloseTo(0.998, 3);
  });

  it("lists the tracks that add up to an artist", () => {
    const data = makeCounts({ spins: [...LOGS.spins!, ["Jazz FM", "Artist 2 & Artist 7", "Duet", 4, 28]] });
    const { tracks, score, hits } = explain("Station:Jazz FM", "Artist:Artist 7", { data }).evidence!;
    expect(tracks.map(({ entity }) => data.entities.keys[entity])).toEqual(["Song 7", "Duet"]);
    expect(tracks[0].score + tracks[1].score).toBeCloseTo(score, 12);
    expect(hits).toBe(64);
  });

  it("calls out a week that has most of the spins", () => {
    const weeks = counts.weekly.weeks.map((_, at) => at % 4);
    const data = { ...counts, weekly: { ...counts.weekly, weeks } };
    expect(explain("Station:Jazz FM", "Track:Song 6", { data }).summary).toContain(
      "The week of 2026-01-15 alone had 30 spins.",
    );
  });
});

describe("a missing link", () => {
  it("needs just as many more spins as it says", () => {
    const { moreHits } = explain("Station:Jazz FM", "Track:Song 4").evidence!.shortfall!;
    const linkedWith = (more: number): boolean =>
      explain("Station:Jazz FM", "Track:Song 4", {
        data: makeCounts({ spins: rotation("Jazz FM", SPINS.with(4, 5 + more)) }),
      }).linked;
    expect([linkedWith(moreHits! - 1), linkedWith(moreHits!)]).toEqual([false, true]);
  });

  it("counts each further completion as a start too", () => {
    const { summary, evidence } = explain("Artist:Artist 0", "Track:Song 3");
    expect(evidence!.shortfall!.moreHits).toBeGreaterThan(100 - 70);
    expect(summary).toMatch(/70 completions in 100 starts.*more completions\.$/);
  });

  it("finds a track that played only outside the window, though the build lacks it", () => {
    const outside = { trackKeys: ["old"], trackNames: ["Old Song"], plays: [5], lastPlayed: ["2025-03-01"] };
    const data: Counts = { ...counts, outsideWindow: new Map([["Station:Jazz FM", outside]]) };
    const { outcome, outsideWindow, summary } = explain("Station:Jazz FM", "Track:old", { data });
    expect([outcome, outsideWindow]).toEqual(["OUTSIDE_WINDOW", { plays: 5, lastPlayed: "2025-03-01" }]);
    expect(summary).toContain("“Old Song”");
  });
});

const withSingle: Changes = (editor) => {
  const child = addSingle(editor, "New", index("Artist 0"));
  editor.link({ parent: index("Jazz FM"), child, strength: 0.5, origin: "arrival" });
};
const merged: Changes = (editor) => editor.merge(index("Song 7"), index("Song 0"));

it.each<[string, boolean, RefText, RefText, Setup, RegExp]>([
  ["CATALOGUE", true, "Format:Jazz", "Station:Jazz FM", {}, /lists that as its format/],
  ["NO_DATA", false, "Format:Rock", "Station:Jazz FM", {}, /It is under Jazz/],
  ["NO_DATA", false, "Station:Jazz FM", "Track:Song 8", {}, /did not spin it from 2026-01-01/],
  ["NO_DATA", false, "Artist:Artist 7", "Track:Song 1", {}, /has no station/],
  ...(["Track:Song 2", "Track:Song 7"] as const).map(
    (child): [string, boolean, RefText, RefText, Setup, RegExp] => [
      "NO_DATA",
      false,
      "Artist:Artist 1",
      child,
      { options: { minSeedListeners: 2 } },
      /of 3 listeners of Artist 1, fewer than two played it/,
    ],
  ),
  ["NO_DATA", false, "Artist:Artist 1", "Track:Song 7", {}, /of 3 listeners of Artist 1, none/],
  ["NO_DATA", false, "Station:gone", "Track:Song 1", {}, /not in this build/],
  ["IMPOSSIBLE", false, "Track:Song 1", "Station:Rival", {}, /swapped/],
  ["IMPOSSIBLE", false, "Artist:Artist 0", "Artist:Artist 0", {}, /left out/],
  ["PERFORMER", false, "Track:Song 1", "Artist:Artist 1", {}, /performs it/],
  ["BELOW_THRESHOLD", false, "Artist:Artist 0", "Track:Song 0", {}, /short of the threshold.*performs it/],
  [
    "CAPPED",
    false,
    "Artist:Artist 1",
    "Track:Song 4",
    { options: { maxSeedCandidates: 2 } },
    /only the 2 candidates/,
  ],
  [
    "PRUNED",
    false,
    "Station:Jazz FM",
    "Track:Song 6",
    { options: { minLinks: 2 } },
    /“Song 6” has fewer than 2 links/,
  ],
  ["PRUNED", false, "Format:Jazz", "Station:Jazz FM", { options: { minLinks: 2 } }, /because Jazz has fewer/],
  [
    "BLOCKED",
    false,
    "Station:Jazz FM",
    "Track:Song 7",
    { changes: (editor) => editor.block(index("Song 7"), null) },
    /blocked “Song 7”.*60 spins/,
  ],
  [
    "BELOW_THRESHOLD",
    false,
    "Station:Jazz FM",
    "Track:Song 0",
    { changes: (editor) => editor.block(index("Song 0"), index("Jazz FM")) },
    /blocked this pair/,
  ],
  [
    "CORRECTED",
    false,
    "Format:Jazz",
    "Station:Jazz FM",
    { changes: (editor) => editor.setGenre(index("Jazz FM"), null) },
    /corrected/,
  ],
  [
    "ADDED",
    true,
    "Station:Jazz FM",
    "Track:Song 0",
    { changes: (editor) => addLink(editor, index("Jazz FM"), index("Song 0")) },
    /editor added.*1 spin in/,
  ],
  ["PROVISIONAL", true, "Station:Jazz FM", "Track:new", { changes: withSingle }, /provisional/],
  [
    "ADDED",
    true,
    "Station:Rival",
    "Track:new",
    {
      changes(editor) {
        withSingle(editor);
        addLink(editor, index("Rival"), editor.count - 1);
      },
    },
    /editor added the link/,
  ],
  ["NO_DATA", false, "Station:Rival", "Track:new", { changes: withSingle }, /added after this build/],
  ["LINKED", true, "Station:Jazz FM", "Track:Song 0", { changes: merged }, /60 spins/],
])("answers %s (linked: %s) for %s → %s", (outcome, linked, parent, child, setup, summary) => {
  expect(explain(parent, child, setup)).toMatchObject({
    outcome,
    linked,
    summary: expect.stringMatching(summary),
  });
});
