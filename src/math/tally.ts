import { ScoreHeap } from "./score-heap.js";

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

  /** Its entities and their sums, in arrays that the caller owns. */
  copy(): { entities: Uint32Array; scores: Float64Array } {
    const entities = this.touched.slice(0, this.size);
    const scores = new Float64Array(this.size);
    for (let at = 0; at < scores.length; at++) scores[at] = this.values[entities[at]];
    return { entities, scores };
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
