import { describe, expect, it } from "vitest";
import { rowOf } from "../../src/core/rows.js";
import { linkSettings, paperLinkSettings, type LinkSettings } from "../../src/core/settings/links.js";
import { estimateLinks } from "../../src/links/estimate-links.js";
import { keptLinks } from "../../src/links/kept-links.js";
import { pruningNote } from "../../src/links/require-links.js";
import { makeCounts, rotation, type Logs } from "./make-counts.js";

function estimate(logs: Logs, options: Partial<LinkSettings> = {}) {
  const counts = makeCounts(logs);
  const { keys } = counts.entities;
  const linkSet = estimateLinks(counts, linkSettings.parse(options));
  const links = keptLinks(linkSet);
  const { offsets, items, hits, exposure } = linkSet.candidates;
  return {
    linkSet,
    fit: (name: string) => linkSet.fits.get(keys.indexOf(name)),
    children: (name: string) => Array.from(rowOf(links, keys.indexOf(name)), (child) => keys[child]),
    candidates: (name: string) =>
      Array.from(rowOf({ offsets, items }, keys.indexOf(name)), (child, place) => {
        const at = offsets[keys.indexOf(name)] + place;
        return `${keys[child]} ${hits[at]}/${exposure[at]}`;
      }),
  };
}

const VARIED = rotation("Varied", [1, 1, 2, 3, 5, 9, 30, 60]);

describe("priors", () => {
  it("bounds the prior where counts vary less than Poisson, and still ranks by evidence", () => {
    const { fit, children } = estimate({ spins: rotation("Even", [10, 10, 10, 10, 10, 10, 11, 12]) });
    expect(fit("Even")).toMatchObject({ priorFit: "bounded", priorAlpha: 10 });
    expect(children("Even").filter((name) => name.startsWith("Song"))).toEqual(["Song 7", "Song 6"]);
  });

  it("lends a station with one track the other stations' prior", () => {
    const { fit } = estimate({ spins: [...VARIED, ...rotation("Tiny", [4])] });
    expect(fit("Tiny")!.priorFit).toBe("pooled");
    expect(fit("Tiny")!.priorBeta).toBeCloseTo(fit("Varied")!.priorBeta, 9);
  });
});

describe("thresholds", () => {
  it("links tied scores only where none is above the threshold", () => {
    const { fit, children } = estimate({
      spins: [...rotation("Tied", [3, 3, 3]), ...rotation("Top", [3, 3, 3, 3, 9])],
    });
    expect(fit("Tied")).toMatchObject({ trackTiesKept: true, artistTiesKept: true });
    expect(children("Tied")).toHaveLength(6);
    expect(children("Top")).toEqual(["Artist 4", "Song 4"]);
  });

  it("builds from a single spin", () => {
    expect(estimate({ spins: rotation("One", [1]) }).children("One")).toEqual(["Artist 0", "Song 0"]);
  });

  it("credits guests, and leaves the seed out of its own artists", () => {
    const { children } = estimate({
      completions: [
        ["Seed", "Seed & Guest", "Duet", 90, 100],
        ["Seed", "Other", "Dud", 10, 100],
      ],
    });
    expect(children("Seed")).toEqual(["Guest", "Duet"]);
  });
});

describe("pruning", () => {
  const logs = {
    spins: [...VARIED, ...rotation("Second", [1, 1, 2, 3, 5, 30, 9, 60])],
    formats: { Rock: ["Varied"] },
  };

  it("drops the links of entities that have too few, of every kind", () => {
    const { children } = estimate(logs, { minLinks: 2 });
    expect(children("Varied")).toEqual(["Artist 7", "Song 7"]);
    expect(children("Rock")).toEqual([]);
  });

  it("says how much it took", () => {
    const settings = linkSettings.parse({ minLinks: 2 });
    expect(pruningNote(estimate(logs, settings).linkSet, settings)).toMatch(/removed 5 of 9 links/);
    expect(pruningNote(estimate(logs).linkSet, settings)).toBeUndefined();
  });

  it("drops nothing by default", () => {
    expect(estimate(logs).linkSet).toEqual(estimate(logs, { minLinks: 0 }).linkSet);
  });
});

describe("co-listening", () => {
  const listens: Logs["listens"] = [
    [
      ["A", "a1"],
      ["A", "a2"],
      ["B", "b1"],
    ],
    [
      ["A", "a1"],
      ["B", "b1"],
      ["C", "c1"],
    ],
    [["A", "a1"]],
    [
      ["B", "b1"],
      ["D", "d1"],
    ],
  ];

  const OPEN = { minSeedListeners: 1 };

  it("counts each listener of the seed once, and those who also played the track", () => {
    const { fit, candidates } = estimate({ listens }, OPEN);
    expect(fit("A")!.source).toBe("listens");
    expect(candidates("A")).toEqual(["a1 3/3", "a2 1/3", "b1 2/3", "c1 1/3"]);
  });

  it("makes no station, and no candidate, from one listener's history", () => {
    const { fit, candidates } = estimate({ listens }, { minSeedListeners: 2 });
    expect(fit("C")).toBeUndefined();
    expect(candidates("A")).toEqual(["a1 3/3", "b1 2/3"]);
  });

  it("by default takes no seed or candidate with fewer than five listeners", () => {
    const { fit, candidates } = estimate({ listens: [...listens, ...listens] });
    expect([fit("C"), candidates("A")]).toEqual([undefined, ["a1 6/6", "b1 4/6"]]);
  });

  it("keeps the most shared candidates", () => {
    expect(estimate({ listens }, { ...OPEN, maxSeedCandidates: 2 }).candidates("A")).toEqual([
      "a1 3/3",
      "b1 2/3",
    ]);
  });

  it("prefers a real station, and keeps its weekly counts aligned", () => {
    const { fit, linkSet } = estimate({ listens, completions: [["B", "C", "c1", 7, 9]] }, OPEN);
    expect([fit("A")!.source, fit("B")!.source]).toEqual(["listens", "completions"]);
    expect([...linkSet.weekly.offsets]).toEqual([0, 0, 0, 0, 0, 1, 1, 1, 1, 1, 1]);
  });

  it("links artists directly where the logs have no titles", () => {
    const { fit, candidates, children } = estimate(
      {
        listens: listens.map((list) => list.map(([artist]) => [artist])),
      },
      OPEN,
    );
    expect(fit("A")!.source).toBe("artist-listens");
    expect(candidates("A")).toEqual(["B 2/3", "C 1/3"]);
    expect(children("A")).toEqual(["B"]);
  });
});

it.each<[string, Logs, Partial<LinkSettings>, RegExp]>([
  ["pruning", { spins: VARIED }, paperLinkSettings, /needs 20 links at each end, and only 0 of the 5/],
  [
    "ties",
    { spins: rotation("Tied", [3, 3]), formats: { Rock: ["Tied"] } },
    paperLinkSettings,
    /--keep-ties/,
  ],
  ["a lone listener", { listens: [[["A"], ["B"]]] }, {}, /--min-seed-listeners/],
  ["empty inputs", {}, {}, /no plays/],
])("says so when %s left no links", (_, logs, options, message) => {
  expect(() => estimate(logs, options)).toThrow(message);
});
