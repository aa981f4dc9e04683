import type { Progress } from "../../../core/progress.js";
import { transpose, type Rows } from "../../../core/rows.js";
import { allocateRegions, startKernel } from "../../../math/kernel.js";
import { seededRandom } from "../../../math/random.js";

/** The exports of src/kernels/ranking.ts. Every argument that is not a count is an address. */
interface AlsKernel {
  gramian(gram: number, table: number, count: number, regularisation: number): void;
  solveRows(
    vectors: number,
    count: number,
    offsets: number,
    columns: number,
    confidences: number,
    table: number,
    gram: number,
    scratch: number,
    steps: number,
  ): void;
  cosines(out: number, x: number, table: number, count: number): void;
}

/** Rows of confidences. Each entry stands for a preference of 1, or of −1 if it is negative; all others are 0 with confidence 1. */
export interface ConfidenceMatrix extends Rows {
  confidences: Float32Array;
  columnCount: number;
}

export const REGULARISATION = 50;
export const ITERATIONS = 10;
const TRAINING_STEPS = 3;
const FOLD_IN_STEPS = 25;
const INITIAL_SCALE = 0.01;
const BYTES = 4;

/** One side of the factorisation in the kernel's memory: its vectors, and the sparse rows that they must fit. */
const SIDE_REGIONS = ["vectors", "offsets", "items", "confidences"] as const;
type Side = "row" | "column";
type Region = `${Side}-${(typeof SIDE_REGIONS)[number]}` | "gram" | "scratch" | "cosines";

export class Factorisation {
  private readonly width: number;
  private readonly buffer: SharedArrayBuffer;
  private readonly at: Record<Region, number>;
  private readonly kernel: AlsKernel;

  constructor(
    private readonly rank: number,
    private readonly counts: Record<Side, number>,
    entryCount: number,
  ) {
    const width = (this.width = Math.ceil(rank / 8) * 8);
    const sizes = {
      gram: width * width * BYTES,
      scratch: 3 * width * BYTES,
      cosines: counts.column * BYTES,
    } as Record<Region, number>;
    for (const side of ["row", "column"] as const) {
      sizes[`${side}-vectors`] = Math.ceil(counts[side] / 4) * 4 * width * BYTES;
      sizes[`${side}-offsets`] = (counts[side] + 1) * BYTES;
      sizes[`${side}-items`] = sizes[`${side}-confidences`] = entryCount * BYTES;
    }
    const { memory, addresses } = allocateRegions(sizes);
    this.buffer = memory.buffer;
    this.at = addresses;
    this.kernel = startKernel<AlsKernel>("ranking", memory, { width });
  }

  /** A view of the kernel's own copy. */
  vector(side: Side, index: number): Float32Array {
    return new Float32Array(this.buffer, this.at[`${side}-vectors`] + index * this.width * BYTES, this.rank);
  }

  setEntries(side: Side, { offsets, items, confidences }: Omit<ConfidenceMatrix, "columnCount">): void {
    new Uint32Array(this.buffer, this.at[`${side}-offsets`]).set(offsets);
    new Uint32Array(this.buffer, this.at[`${side}-items`]).set(items);
    new Float32Array(this.buffer, this.at[`${side}-confidences`]).set(confidences);
  }

  /** Holds one side fixed, so that the other can be solved. */
  fix(side: Side): void {
    this.kernel.gramian(this.at.gram, this.at[`${side}-vectors`], this.counts[side], REGULARISATION);
  }

  solve(side: Side, steps: number): void {
    const { at } = this;
    const fixed = at[side === "row" ? "column-vectors" : "row-vectors"];
    const [vectors, offsets, items, confidences] = SIDE_REGIONS.map((region) => at[`${side}-${region}`]);
    this.kernel.solveRows(
      vectors,
      this.counts[side],
      offsets,
      items,
      confidences,
      fixed,
      at.gram,
      at.scratch,
      steps,
    );
  }

  /** Solves a new row against fixed columns, and gives its cosine with each. Valid until the next call. */
  foldIn(entries: ReadonlyMap<number, number>): Float32Array {
    this.setEntries("row", {
      offsets: Uint32Array.of(0, entries.size),
      items: Uint32Array.from(entries.keys()),
      confidences: Float32Array.from(entries.values()),
    });
    this.vector("row", 0).fill(0);
    this.solve("row", FOLD_IN_STEPS);
    this.kernel.cosines(
      this.at.cosines,
      this.at["row-vectors"],
      this.at["column-vectors"],
      this.counts.column,
    );
    return new Float32Array(this.buffer, this.at.cosines, this.counts.column);
  }
}

/** Minimises Σ c (p − x·y)² + λ (Σ |x|² + Σ |y|²) by alternating least squares. */
export function factorise(
  matrix: ConfidenceMatrix,
  { rank, seed }: { rank: number; seed: number },
  progress: Progress,
): Factorisation {
  const counts = { row: matrix.offsets.length - 1, column: matrix.columnCount };
  const factors = new Factorisation(rank, counts, matrix.items.length);
  const byColumn = transpose(matrix, matrix.columnCount);
  const confidences = new Float32Array(matrix.items.length).map(
    (_, at) => matrix.confidences[byColumn.positions[at]],
  );
  factors.setEntries("row", matrix);
  factors.setEntries("column", { ...byColumn, confidences });
  const random = seededRandom(seed);
  for (let column = 0; column < counts.column; column++) {
    const vector = factors.vector("column", column);
    for (let axis = 0; axis < rank; axis++) vector[axis] = INITIAL_SCALE * random();
  }
  for (let iteration = 1; iteration <= ITERATIONS; iteration++) {
    factors.fix("column");
    factors.solve("row", TRAINING_STEPS);
    factors.fix("row");
    factors.solve("column", TRAINING_STEPS);
    progress("Training CMF", iteration, ITERATIONS);
  }
  return factors;
}
