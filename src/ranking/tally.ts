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

/** Sums of positive amounts by entity. It costs time only for the entities that it touches, so it is reused. */
export class Tally {
  values = new Float64Array(0);
  touched = new Uint32Array(0);
  size = 0;
  private heapEntities = new Uint32Array(0);
  private heapScores = new Float64Array(0);

  /** Empties it, and makes room for entities below `count`. */
  reset(count: number): this {
    for (let at = 0; at < this.size; at++) this.values[this.touched[at]] = 0;
    this.size = 0;
    if (this.values.length < count) {
      this.values = new Float64Array(count);
      this.touched = new Uint32Array(count);
      this.heapEntities = new Uint32Array(count);
      this.heapScores = new Float64Array(count);
    }
    return this;
  }

  add(entity: number, amount: number): void {
    if (!(amount > 0)) return;
    if (this.values[entity] === 0) this.touched[this.size++] = entity;
    this.values[entity] += amount;
  }

  /** Its entities, best first. Valid until the next call. */
  heap(): ScoreHeap {
    const { touched, values, size, heapEntities, heapScores } = this;
    for (let at = 0; at < size; at++) {
      heapEntities[at] = touched[at];
      heapScores[at] = values[touched[at]];
    }
    return new ScoreHeap(heapEntities.subarray(0, size), heapScores.subarray(0, size));
  }

  /** Its best `limit` entities, best first. */
  best(limit: number, except?: ReadonlySet<number>): number[] {
    const heap = this.heap();
    const found: number[] = [];
    while (heap.size > 0 && found.length < limit) {
      const entity = heap.pop();
      if (!except?.has(entity)) found.push(entity);
    }
    return found;
  }
}
