/** Yields entities best first, ties in index order. It reorders the two arrays that it is given. */
export class ScoreHeap {
  size: number;
  /** The score of the entity that `pop` last returned. */
  score = 0;

  constructor(
    private readonly entities: Uint32Array,
    private readonly scores: Float64Array,
  ) {
    this.size = entities.length;
    for (let at = (this.size >> 1) - 1; at >= 0; at--) this.sink(at, entities[at], scores[at]);
  }

  pop(): number {
    const best = this.entities[0];
    this.score = this.scores[0];
    this.size--;
    this.sink(0, this.entities[this.size], this.scores[this.size]);
    return best;
  }

  private sink(from: number, entity: number, score: number): void {
    const { entities, scores, size } = this;
    let at = from;
    for (let child = 2 * at + 1; child < size; child = 2 * at + 1) {
      if (child + 1 < size && this.beats(child + 1, entities[child], scores[child])) child++;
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
