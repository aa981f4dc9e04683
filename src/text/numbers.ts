export function countText(count: number): string {
  return count.toLocaleString("en", { maximumFractionDigits: 1 });
}

/** Such as "1 track" or "1,200 tracks". */
export function counted(count: number, noun: string): string {
  return `${countText(count)} ${noun}${count === 1 ? "" : "s"}`;
}
