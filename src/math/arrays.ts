export function sum(values: ArrayLike<number>): number {
  let total = 0;
  for (let at = 0; at < values.length; at++) total += values[at];
  return total;
}

/** The whole numbers from `start` up to, not including, `end`. */
export function indexes(start: number, end: number): Uint32Array {
  const numbers = new Uint32Array(end - start);
  for (let at = 0; at < numbers.length; at++) numbers[at] = start + at;
  return numbers;
}
