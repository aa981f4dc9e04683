/** The first whole number from `start` up to `end` that passes, or `end`. All that follow one that passes must pass. */
export function bisect(start: number, end: number, passes: (at: number) => boolean): number {
  while (start < end) {
    const middle = (start + end) >>> 1;
    if (passes(middle)) end = middle;
    else start = middle + 1;
  }
  return start;
}
