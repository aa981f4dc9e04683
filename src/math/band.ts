/** An estimate with its 95% band. */
export interface Band {
  value: number;
  low: number;
  high: number;
}

export function bandText({ value, low, high }: Band, show: (value: number) => string): string {
  return `${show(value)} (${show(low)} to ${show(high)})`;
}
