/** Totals by entity for one station at a time. Clearing it costs only as much as the entities that it touched. */
export class Tally<Totals extends Uint32Array | Float64Array> {
  private readonly seen: Uint32Array;
  private seenCount = 0;

  /** `totals` has a zero for every entity. */
  constructor(private readonly totals: Totals) {
    this.seen = new Uint32Array(totals.length);
  }

  /** `amount` must be above zero. */
  add(entity: number, amount: number): void {
    if (this.totals[entity] === 0) this.seen[this.seenCount++] = entity;
    this.totals[entity] += amount;
  }

  total(entity: number): number {
    return this.totals[entity];
  }

  /** The entities with a total, in the order in which they were first added. */
  entities(): Uint32Array {
    return this.seen.subarray(0, this.seenCount);
  }

  clear(): void {
    for (let at = 0; at < this.seenCount; at++) this.totals[this.seen[at]] = 0;
    this.seenCount = 0;
  }
}
