import { expect, it } from "vitest";
import { noProgress } from "../../src/core/progress.js";
import { rowsFrom } from "../../src/core/rows.js";
import { seededRandom } from "../../src/math/random.js";
import { factorise, REGULARISATION } from "../../src/ranking/baselines/cmf/als.js";

const dot = (a: Float32Array, b: Float32Array) => a.reduce((sum, value, at) => sum + value * b[at], 0);

it.each([3, 8, 13])("solves the columns to a stationary point of the loss at rank %i", (rank) => {
  const random = seededRandom(rank);
  const [rowCount, columnCount] = [61, 35];
  const dense = Array.from({ length: rowCount }, (_, row) =>
    Array.from({ length: columnCount }, (_, column) =>
      random() < (row % 3 === column % 3 ? 0.6 : 0.05) ? 40 + 80 * random() : 0,
    ),
  );
  const rows = rowsFrom(dense.map((row) => [...row.keys()].filter((column) => row[column] > 0)));
  const confidences = Float32Array.from(dense.flat().filter(Boolean));
  const factors = factorise({ ...rows, confidences, columnCount }, { rank, seed: 1 }, noProgress);
  factors.solve("column", 40);

  for (let column = 0; column < columnCount; column++) {
    const y = factors.vector("column", column);
    const gradient = Array.from(y, (value) => REGULARISATION * value);
    dense.forEach((row, at) => {
      const x = factors.vector("row", at);
      const error = (row[column] || 1) * (dot(x, y) - Number(row[column] > 0));
      x.forEach((value, axis) => (gradient[axis] += error * value));
    });
    expect(Math.hypot(...y)).toBeGreaterThan(0.1);
    expect(Math.hypot(...gradient)).toBeLessThan(0.01);
  }
});
