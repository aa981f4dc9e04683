import { describe, expect, it } from "vitest";
import { noProgress } from "../../src/core/progress.js";
import { rowOf } from "../../src/core/rows.js";
import { evaluate } from "../../src/evaluation/evaluate.js";
import { measureLists } from "../../src/evaluation/metrics.js";
import { evaluationSummary } from "../../src/evaluation/report.js";
import { testSplit } from "../../src/evaluation/split.js";
import { seededRandom } from "../../src/math/random.js";
import { relink } from "../../src/ranking/validation/relink.js";
import { makeCounts } from "../links/make-counts.js";
import { observe, sceneLogs, SETTINGS } from "../ranking/scenes.js";

const terms = () => ({ maxCases: 100, random: seededRandom(1) });

describe("metrics", () => {
  const answers = (group: number, ...relevant: number[]) => ({
    group,
    seeds: [],
    known: new Set<number>(),
    relevant: new Set(relevant),
  });
  const judged = {
    cases: [answers(0, 1, 9), answers(1, 4)],
    lists: [
      [1, 2],
      [2, 3],
    ],
    surprise: (entity: number) => entity,
  };

  it("match values worked out from their definitions", () => {
    const { ndcg, recall, coverage, novelty } = measureLists(
      judged,
      { has: () => true, size: 10 },
      seededRandom(1),
    );
    expect(ndcg!.value).toBeCloseTo(1 / (1 + 1 / Math.log2(3)) / 2);
    expect([recall!.value, coverage!.value, novelty!.value]).toEqual([0.25, 0.3, 2]);
  });

  it("count only a slice's items, and are null where it has none", () => {
    const metrics = measureLists(judged, { has: (entity) => entity >= 4, size: 6 }, seededRandom(1));
    expect(metrics).toMatchObject({ ndcg: { value: 0 }, coverage: { value: 0 }, novelty: null });
  });

  it("have an interval as wide as the binomial one", () => {
    const cases = Array.from({ length: 400 }, (_, group) => answers(group, 1));
    const lists = cases.map(({ group }) => [group % 2]);
    const { recall } = measureLists(
      { ...judged, cases, lists },
      { has: () => true, size: 2 },
      seededRandom(1),
    );
    expect(recall!.low).toBeCloseTo(0.5 - 1.96 * 0.025, 1.7);
    expect(recall!.high).toBeCloseTo(0.5 + 1.96 * 0.025, 1.7);
  });
});

describe("the test split", () => {
  it("hides the last weeks of dated spins, and asks for the tracks that join then", () => {
    const counts = makeCounts({ spins: sceneLogs().spins });
    const isLate = (track: number) => counts.entities.keys[track].endsWith("/1");
    counts.weekly.weeks = Uint16Array.from(counts.stations.items, (track) => (isLate(track) ? 3 : 0));
    const { by, cases, rest } = testSplit(observe(counts), terms());
    expect(by).toBe("time");
    const { candidates } = relink(rest, SETTINGS).linkSet;
    expect(cases.length).toBeGreaterThan(0);
    for (const { group, relevant } of cases) {
      expect([...relevant].every(isLate)).toBe(true);
      expect(rowOf(candidates, group).some(isLate)).toBe(false);
    }
    expect(new Set(candidates.exposure)).toEqual(new Set([21]));
  });

  it("refuses data with nothing to hold out", () => {
    expect(() => testSplit(observe({ spins: [["only", "artist", "track", 3, 7]] }), terms())).toThrow(
      /too little data/,
    );
  });
});

it("finds that the models beat popularity on planted scenes, and says why the paper's preset is missing", async () => {
  const observations = observe({
    listens: sceneLogs().listens.map((plays) => plays.filter(([, title]) => /[0-3]$/.test(title!))),
  });
  const evaluation = await evaluate({ source: "simulated listens", observations }, SETTINGS, noProgress);
  const { popularity, ...others } = Object.fromEntries(
    evaluation.models.map(({ model, all }) => [model, all.ndcg!]),
  );
  expect(Object.keys(others)).toEqual(["default", "vectors", "evidence", "cmf"]);
  for (const estimate of Object.values(others)) expect(estimate.low).toBeGreaterThan(popularity.high);
  expect(evaluation.embedding.linkPrediction!.map).toBeGreaterThan(0.3);
  expect(evaluationSummary(evaluation).at(-1)).toMatch(/Paper's preset was left out: .*links/);
});
