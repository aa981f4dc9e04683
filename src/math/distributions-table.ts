import { cached } from "../core/cached.js";
import { solveBetaLogit, solveGammaQuantile } from "./distributions.js";

/** Cells per unit of spread and of mean. The table covers spreads below `MAX_SPREAD`, which is shapes above about 1. */
const CELLS = 48;
const MAX_SPREAD = 1.25;
/** Each cell holds a cubic in both directions, through these Chebyshev points. */
const NODES = [1, 3, 5, 7].map((odd) => (1 - Math.cos((odd * Math.PI) / 8)) / 2);
const CELL_SIZE = NODES.length ** 2;

/** The coefficients, lowest power first, of the polynomial that takes `values` at `NODES` (Newton's form, expanded). */
function polynomialThrough(values: number[]): number[] {
  const terms = [...values];
  const last = terms.length - 1;
  for (let order = 1; order <= last; order++) {
    for (let at = last; at >= order; at--)
      terms[at] = (terms[at] - terms[at - 1]) / (NODES[at] - NODES[at - order]);
  }
  for (let order = last - 1; order >= 0; order--) {
    for (let at = order; at < last; at++) terms[at] -= NODES[order] * terms[at + 1];
  }
  return terms;
}

/**
 * Gamma and beta quantiles at one probability, many times faster than solving for each.
 *
 * The odds of a Beta(a, b) quantile are a/b times a factor. That factor is a smooth function of the spread
 * √(1/a + 1/b) and the mean a/(a + b), so one small table serves every station. A gamma is the limit in which the
 * mean is 0. Cells are filled as they are first needed.
 */
export class Quantiles {
  private readonly cells = new Float64Array(MAX_SPREAD * CELLS * CELLS * CELL_SIZE).fill(NaN);

  constructor(private readonly probability: number) {}

  /** Of Gamma(shape, rate 1). */
  gamma(shape: number): number {
    const spread = Math.sqrt(1 / shape);
    if (spread >= MAX_SPREAD) return solveGammaQuantile(this.probability, shape);
    return shape * this.factor(spread, 0);
  }

  beta(a: number, b: number): number {
    const spread = Math.sqrt((a + b) / (a * b));
    if (spread >= MAX_SPREAD) return 1 / (1 + Math.exp(-solveBetaLogit(this.probability, a, b)));
    const scaled = a * this.factor(spread, a / (a + b));
    return scaled / (scaled + b);
  }

  private factor(spread: number, mean: number): number {
    const { cells } = this;
    const row = (spread * CELLS) | 0;
    const column = Math.min(CELLS - 1, (mean * CELLS) | 0);
    const cell = (row * CELLS + column) * CELL_SIZE;
    if (Number.isNaN(cells[cell])) cells.set(this.fitCell(row, column), cell);
    const u = spread * CELLS - row;
    const v = mean * CELLS - column;
    let factor = 0;
    for (let at = cell + CELL_SIZE - 4; at >= cell; at -= 4) {
      factor = factor * v + (cells[at] + u * (cells[at + 1] + u * (cells[at + 2] + u * cells[at + 3])));
    }
    return factor;
  }

  /** The coefficient of uⁱvʲ is at 4j + i. */
  private fitCell(row: number, column: number): number[] {
    const inMean = NODES.map((u) =>
      polynomialThrough(
        NODES.map((v) => {
          const [spread, mean] = [(row + u) / CELLS, (column + v) / CELLS];
          const [a, b] = [1 / (spread ** 2 * (1 - mean)), 1 / (spread ** 2 * mean)];
          return (Math.exp(solveBetaLogit(this.probability, a, b)) * b) / a;
        }),
      ),
    );
    return NODES.flatMap((_, power) => polynomialThrough(inMean.map((terms) => terms[power])));
  }
}

const tables = new Map<number, Quantiles>();

export function quantilesAt(probability: number): Quantiles {
  return cached(tables, probability, () => new Quantiles(probability));
}
