import { describe, expect, it } from "vitest";
import { assignModel } from "../../src/app/recommend/experiment.js";
import { recommend, type ListRequest } from "../../src/app/recommend/list.js";
import type { View } from "../../src/app/serving/serving.js";
import type { Overlay, Pin } from "../../src/graph/overlay.js";
import type { Recommender } from "../../src/ranking/recommender.js";
import { defaultRules } from "../../src/playlist/rules.js";
import { placementOf } from "../../src/playlist/select.js";
import { makeGraph } from "../graph/make-graph.js";

const TRACKS = "abcdefgh".split("");
const { index, keys, amended } = makeGraph(TRACKS.map((key) => ({ kind: "Track", key })));

const alphabetical: Recommender = {
  rank: (_graph, { only }) =>
    (only ?? TRACKS.map(index)).map((entity) => ({ entity, score: 10 - entity, fallback: false })),
  explain: () => [],
};
const request: ListRequest = {
  kind: "Track",
  seeds: [],
  model: "default",
  rules: defaultRules("2026-03-01"),
};

const viewWith = (changes: Partial<Overlay>) =>
  ({ graph: amended(changes), recommenders: { default: alphabetical } }) as View;
const pin = (key: string, position: number): Pin => ({ entity: index(key), seed: null, position, boost: 1 });
const promotion = (key: string, boost: number): Pin => ({ ...pin(key, 1), position: null, boost });

/** Two pages of three, the second under other rules. */
function twoPages(before: Partial<Overlay>, after = before): string {
  const { items } = recommend(viewWith(before), request, 3);
  const anchor = { entity: items[2].entity, value: placementOf(items[2]) };
  return keys([...items, ...recommend(viewWith(after), request, 3, anchor).items]).join("");
}

describe("pages", () => {
  it("join across pins and promotions, and the newer of two pins holds", () => {
    expect(twoPages({ pins: [pin("h", 1), pin("h", 3), promotion("g", 1.9)] })).toBe("abhcgd");
  });

  it("go on after an item that has since been blocked", () => {
    expect(twoPages({}, { blocked: new Set(["a", "c", "d"].map(index)) })).toBe("abcefg");
  });

  it.each([
    ["unpinned", { pins: [pin("h", 3)] }, {}],
    ["pinned", {}, { pins: [pin("c", 1)] }],
    ["promoted", {}, { pins: [promotion("c", 2)] }],
  ])("neither skip nor repeat after an item that has since been %s", (_change, before, after) => {
    expect(() => twoPages(before, after)).toThrow(expect.objectContaining({ code: "STALE_CURSOR" }));
  });
});

it("runs no experiment on a build that lacks one side's model", () => {
  const sides = TRACKS.map((listener) => assignModel(viewWith({}), "spring", listener, "default=70,cmf=30"));
  expect(new Set(sides)).toEqual(new Set([undefined]));
});
