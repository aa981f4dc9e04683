import type { Progress } from "../../../core/progress.js";
import type { CmfModel } from "../../../core/ranker-model.js";
import { factorise } from "./als.js";
import { collectiveMatrix, type Played } from "./matrix.js";

const INT8_MAX = 127;

/** Trains the paper's control, and stores each factor in a byte. */
export function trainCmf(
  observations: Played,
  settings: { rank: number; seed: number },
  progress: Progress,
): CmfModel {
  const { rank } = settings;
  const matrix = collectiveMatrix(observations);
  const trained = factorise(matrix, settings, progress);
  const factors = new Int8Array(matrix.columnCount * rank);
  const scales = new Float32Array(matrix.columnCount).map((_, column) => {
    const vector = trained.vector("column", column);
    const scale = vector.reduce((most, value) => Math.max(most, Math.abs(value)), 0) / INT8_MAX;
    vector.forEach((value, axis) => (factors[column * rank + axis] = Math.round(value / scale)));
    return scale;
  });
  return { rank, columns: matrix.columns, factors, scales };
}
