/** Lists are judged on this many places. */
export const CUTOFF = 10;

/** Normalised discounted cumulative gain with binary relevance: 1 if the first `cutoff` places are as good as can be. */
export function ndcg(list: readonly number[], relevant: ReadonlySet<number>, cutoff = CUTOFF): number {
  let [gain, ideal] = [0, 0];
  for (let place = 0; place < cutoff; place++) {
    const worth = 1 / Math.log2(place + 2);
    if (relevant.has(list[place])) gain += worth;
    if (place < relevant.size) ideal += worth;
  }
  return gain / ideal;
}
