import { describe, expect, it } from "vitest";
import { rowsFrom } from "../../src/core/rows.js";
import { scoreLinks } from "../../src/embedding/reconstruction.js";

/** Six points on a line, so that from point 0 the others rank in index order. */
const line = { rank: 2, vectors: Float32Array.of(0, 0, 0.1, 0, 0.2, 0, 0.3, 0, 0.4, 0, 0.5, 0) };
const rows = (...lists: number[][]): ReturnType<typeof rowsFrom> =>
  rowsFrom(Array.from({ length: 6 }, (_, at) => lists[at] ?? []));

describe("scoreLinks", () => {
  it("averages rank over links and precision over anchors", () => {
    const score = scoreLinks(line, rows([2, 5], [0]));
    expect(score).toMatchObject({ anchors: 2, links: 3 });
    expect(score.meanRank).toBeCloseTo((2 + 4 + 1) / 3);
    expect(score.map).toBeCloseTo(((1 / 2 + 2 / 5) / 2 + 1) / 2);
  });

  it("does not count the links of training against a prediction", () => {
    expect(scoreLinks(line, rows([4]), { known: rows([1, 3]) })).toMatchObject({ meanRank: 2, map: 0.5 });
  });

  it("gives no credit for ties", () => {
    expect(scoreLinks({ rank: 2, vectors: new Float32Array(12) }, rows([1]))).toMatchObject({
      meanRank: 5,
      map: 0.2,
    });
  });

  it("scores a sample of the anchors against the first points only", () => {
    expect(scoreLinks(line, rows([], [], [], [0], [0], [0]), { sample: 2, rivals: 2 })).toMatchObject({
      anchors: 2,
      meanRank: 2,
    });
  });
});
