import { describe, expect, it } from "vitest";
import { assignModel } from "../../src/app/recommend/experiment.js";
import { recommend, type ListRequest } from "../../src/app/recommend/list.js";
import { View, type LoadedBuild } from "../../src/app/serving/view.js";
import { RuleSet } from "../../src/editorial/rule-set.js";
import type { Recommender } from "../../src/ranking/recommender.js";
import { defaultRules } from "../../src/playlist/rules.js";
import { placementOf } from "../../src/playlist/select.js";
import type { Changes } from "../graph/amend.js";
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
  rules: defaultRules(),
};

const build = {
  recommender: () => alphabetical,
  recommenders: { default: alphabetical },
} as unknown as LoadedBuild;
const viewWith = (changes: Changes[]) =>
  new View(build, {
    graph: amended((editor) => changes.map((change) => change(editor))),
    rules: new RuleSet([], 0, 0),
  });
const pin =
  (key: string, position: number): Changes =>
  (editor) =>
    editor.steer("pin", index(key), null, position);
const promotion =
  (key: string, boost: number): Changes =>
  (editor) =>
    editor.steer("promotion", index(key), null, boost);
const block =
  (key: string): Changes =>
  (editor) =>
    editor.block(index(key), null);

/** Two pages of three, the second under other rules. */
function twoPages(before: Changes[], after = before): string {
  const { items } = recommend(viewWith(before), request, 3);
  const lastSeen = { entity: items[2].entity, value: placementOf(items[2]) };
  return keys([...items, ...recommend(viewWith(after), request, 3, lastSeen).items]).join("");
}

describe("pages", () => {
  it("join across pins and promotions, and the newer of two pins holds", () => {
    expect(twoPages([pin("h", 1), pin("h", 3), promotion("g", 1.9)])).toBe("abhcgd");
  });

  it("go on after an item that has since been blocked", () => {
    expect(twoPages([], ["a", "c", "d"].map(block))).toBe("abcefg");
  });

  it.each([
    ["unpinned", [pin("h", 3)], []],
    ["pinned", [], [pin("c", 1)]],
    ["promoted", [], [promotion("c", 2)]],
  ])("neither skip nor repeat after an item that has since been %s", (_change, before, after) => {
    expect(() => twoPages(before, after)).toThrow(expect.objectContaining({ code: "STALE_CURSOR" }));
  });
});

it("runs no experiment on a build that lacks one side's model", () => {
  const sides = TRACKS.map((listener) => assignModel(viewWith([]), "spring", listener, "default=70,cmf=30"));
  expect(new Set(sides)).toEqual(new Set([undefined]));
});
