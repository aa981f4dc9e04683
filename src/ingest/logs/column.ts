type Numbers = Uint16Array | Uint32Array | Float64Array;

const BLOCK_LENGTH = 1 << 16;

/** A list of numbers that grows in blocks, so that tens of millions of them are copied only once, at the end. */
export class Column<Values extends Numbers> {
  length = 0;
  private readonly blocks: Values[] = [];
  private block: Values;
  private last = BLOCK_LENGTH - 1;

  constructor(private readonly Type: new (length: number) => Values) {
    this.block = new Type(0);
  }

  push(value: number): void {
    if (++this.last === BLOCK_LENGTH) {
      this.blocks.push((this.block = new this.Type(BLOCK_LENGTH)));
      this.last = 0;
    }
    this.block[this.last] = value;
    this.length++;
  }

  /** Adds to the last value. The sum stops at the largest 32-bit count rather than wrap round. */
  addToLast(value: number): void {
    this.block[this.last] = Math.min(this.block[this.last] + value, 2 ** 32 - 1);
  }

  setLast(value: number): void {
    this.block[this.last] = value;
  }

  finish(): Values {
    const values = new this.Type(this.length);
    this.blocks.splice(0).forEach((block, at) => {
      values.set(block.subarray(0, this.length - at * BLOCK_LENGTH), at * BLOCK_LENGTH);
    });
    return values;
  }
}
