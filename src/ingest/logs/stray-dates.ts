import { sum } from "../../math/arrays.js";

/** The rows that the logs have for one day, counted from 1970. */
export interface DayRows {
  day: number;
  rows: number;
}

/** A gap of this many days is a pause, whatever follows it. */
const PAUSE_DAYS = 31;
/** A gap of this many days is the mark of a mistyped year. */
const MISTYPED_DAYS = 300;
/** An early date cannot move the window, and so is left alone unless it is this far out. */
const EARLY_DAYS = 2 * 365;
/** A gap is unusual at this many times the median gap between logged days. */
const UNUSUAL_GAP = 3;
/** Rows are few up to this share of all, but never fewer or more than these. */
const FEW = { share: 0.01, least: 3, most: 100 };

/**
 * The first and last day of the body of the logs. Beyond it, past an unusual gap, lie rows that are few, or that are
 * a minority and in the future. Later rows are stray only if they are far out or would cost the window more than they add.
 */
export function findBody(
  unsorted: DayRows[],
  { lookbackDays, today }: { lookbackDays: number; today: number },
): { first: number; last: number } {
  const byDay = new Map<number, number>();
  for (const { day, rows } of unsorted) byDay.set(day, (byDay.get(day) ?? 0) + rows);
  const days = [...byDay].map(([day, rows]) => ({ day, rows })).sort((a, b) => a.day - b.day);
  const rowsOf = (some: DayRows[]): number => sum(some.map(({ rows }) => rows));
  const total = rowsOf(days);
  const few = Math.min(Math.max(FEW.least, FEW.share * total), FEW.most, total / 3);
  const gaps = days.slice(1).map(({ day }, at) => day - days[at].day);
  const isUnusual = (gap: number, others: number[]): boolean =>
    gap > UNUSUAL_GAP * (others.toSorted((a, b) => a - b)[(others.length - 1) >> 1] ?? 0);
  const body = { first: days[0].day, last: days[days.length - 1].day };
  let earlier = 0;
  gaps.forEach((gap, at) => {
    earlier += days[at].rows;
    if (gap <= PAUSE_DAYS) return;
    const [before, after, later] = [days[at].day, days[at + 1].day, total - earlier];
    if (gap > EARLY_DAYS && earlier <= few && after <= today && isUnusual(gap, gaps.slice(at + 1)))
      body.first = after;
    if (before >= body.last || !isUnusual(gap, gaps.slice(0, at))) return;
    const lost = rowsOf(
      days.filter(
        ({ day }) => day > before - lookbackDays && day <= Math.min(before, body.last - lookbackDays),
      ),
    );
    const isFuture = before <= today && after > today + 1 && later <= earlier;
    if (isFuture || (later <= few && (gap > MISTYPED_DAYS || lost > later))) body.last = before;
  });
  return body;
}
