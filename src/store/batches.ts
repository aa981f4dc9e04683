/** Statements in flight at once: the server works on one while the next is packed and sent. */
const LANES = 2;

/** From `start` up to, not including, `end`. */
export interface Range {
  start: number;
  end: number;
}

export function* ranges({ start, end }: Range, size: number): Generator<Range> {
  for (let at = start; at < end; at += size) yield { start: at, end: Math.min(at + size, end) };
}

/** Groups items until their weights reach `limit`. An item is never split, and is made only when its turn comes. */
export function* batches<Item>(
  items: Iterable<Item>,
  weigh: (item: Item) => number,
  limit: number,
): Generator<Item[]> {
  let batch: Item[] = [];
  let weight = 0;
  for (const item of items) {
    batch.push(item);
    weight += weigh(item);
    if (weight < limit) continue;
    yield batch;
    batch = [];
    weight = 0;
  }
  if (batch.length > 0) yield batch;
}

/** Works through `items` in parallel lanes. A failure closes the generator, and is thrown once every lane is idle. */
export async function inLanes<Item>(
  items: Generator<Item>,
  work: (item: Item) => Promise<unknown>,
): Promise<void> {
  const lanes = Array.from({ length: LANES }, async () => {
    for (const item of items) await work(item);
  });
  await Promise.allSettled(lanes);
  await Promise.all(lanes);
}
