/** Points in the Poincaré ball: point `i` is `vectors[i * rank]` up to `vectors[(i + 1) * rank]`. */
export interface Embedding {
  rank: number;
  vectors: Float32Array;
}

export function vectorOf({ rank, vectors }: Embedding, point: number): Float32Array {
  return vectors.subarray(point * rank, (point + 1) * rank);
}
