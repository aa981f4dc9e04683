/** What a build learns for the ranker. Plain objects, numbers and typed arrays only, since it is stored as CBOR. */
export interface RankerModel {
  weights: Record<string, number>;
  /** nDCG@10 on the validation split, or null where the data is too small for one. */
  validationNdcg: number | null;
}
