import { TopK } from "./top-k.js";

/** The heap takes in the entries that reach the eighth best of every `stride`-th score: about eight strides of them. */
const SAMPLED_BEST = 8;
const FIRST_STRIDE = 32;

/** A score that about `SAMPLED_BEST * stride` of `scores` reach, and at least one. */
function cutoff(scores: Float64Array, stride: number): number {
  const sample = new TopK(SAMPLED_BEST);
  for (let at = 0; at < scores.length; at += stride) sample.offer(at, scores[at]);
  return sample.floor;
}

/**
 * Yields entities best first, ties in index order. It reorders the two arrays that it is given. Most callers read only
 * the top, so it orders the best few hundred first, and eight times as many whenever those run out.
 */
export class ScoreHeap {
  size: number;
  /** The score of the entity that `pop` last returned. */
  score = 0;
  private heapSize = 0;
  /** Where the entries that are not yet in the heap begin. */
  private waitingFrom = 0;
  private stride = FIRST_STRIDE;

  constructor(
    private entities: Uint32Array,
    private scores: Float64Array,
  ) {
    this.size = entities.length;
  }

  pop(): number {
    if (this.heapSize === 0) this.refill();
    const best = this.entities[0];
    this.score = this.scores[0];
    this.size--;
    this.heapSize--;
    this.sink(0, this.entities[this.heapSize], this.scores[this.heapSize]);
    return best;
  }

  private refill(): void {
    const entities = (this.entities = this.entities.subarray(this.waitingFrom));
    const scores = (this.scores = this.scores.subarray(this.waitingFrom));
    const least = cutoff(scores, this.stride);
    let taken = 0;
    for (let at = 0; at < scores.length; at++) {
      const score = scores[at];
      if (score < least) continue;
      const entity = entities[at];
      entities[at] = entities[taken];
      scores[at] = scores[taken];
      entities[taken] = entity;
      scores[taken++] = score;
    }
    this.heapSize = this.waitingFrom = taken;
    this.stride *= SAMPLED_BEST;
    for (let at = (taken >> 1) - 1; at >= 0; at--) this.sink(at, entities[at], scores[at]);
  }

  private sink(from: number, entity: number, score: number): void {
    const { entities, scores, heapSize } = this;
    let at = from;
    for (let child = 2 * at + 1; child < heapSize; child = 2 * at + 1) {
      if (child + 1 < heapSize && this.beats(child + 1, entities[child], scores[child])) child++;
      if (!this.beats(child, entity, score)) break;
      entities[at] = entities[child];
      scores[at] = scores[child];
      at = child;
    }
    entities[at] = entity;
    scores[at] = score;
  }

  private beats(at: number, entity: number, score: number): boolean {
    return this.scores[at] > score || (this.scores[at] === score && this.entities[at] < entity);
  }
}
