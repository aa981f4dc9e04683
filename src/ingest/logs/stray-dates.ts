import { sum } from "../../math/arrays.js";

/** The rows that the logs have for one day, counted from 1970. */
export interface DayRows {
  day: number;
  rows: number;
}

/** A gap is unusual at this many times the median gap between logged days. */
const UNUSUAL_GAP = 3;
/** This many rows may be stray in a log of any size, if the body has twice as many. */
const HANDFUL = 3;
/** The longer a gap, the more may be stray beyond it: so many logged days and rows, and a share of the body's rows. */
const STRAY_LIMITS = [
  { gap: 31, days: 30, rows: 100, share: 0.01 },
  { gap: 300, days: 7, rows: Infinity, share: 0.1 },
  { gap: 3650, days: 30, rows: Infinity, share: 1 },
];
/** A gap of this many days is the mark of a mistyped year. */
const MISTYPED_DAYS = STRAY_LIMITS[1].gap;
/** An early date cannot move the window, and so is left alone unless it is this far out. */
const EARLY_DAYS = 2 * 365;

const rowsOf = (days: DayRows[]): number => sum(days.map(({ rows }) => rows));

/** Whether the days on one side of a gap are too few, beside those on the other, to be part of the log. */
function areStray(far: DayRows[], gap: number, body: DayRows[]): boolean {
  const gaps = body.slice(1).map(({ day }, at) => day - body[at].day);
  const median = gaps.sort((a, b) => a - b)[(gaps.length - 1) >> 1] ?? 0;
  if (gap <= UNUSUAL_GAP * median || far.length > Math.max(body.length, HANDFUL)) return false;
  const [rows, bodyRows] = [rowsOf(far), rowsOf(body)];
  const handful = Math.min(HANDFUL, bodyRows / 2);
  return STRAY_LIMITS.some(
    (most) =>
      gap > most.gap &&
      far.length <= most.days &&
      rows <= Math.min(most.rows, Math.max(handful, most.share * bodyRows)),
  );
}

/**
 * The first and last day of the body of the logs. Later rows are stray only if they are far out or would cost the
 * window more than they add. Today's date plays no part, so that the same logs always give the same build.
 */
export function findBody(unsorted: DayRows[], lookbackDays: number): { first: number; last: number } {
  const byDay = new Map<number, number>();
  for (const { day, rows } of unsorted) byDay.set(day, (byDay.get(day) ?? 0) + rows);
  const days = [...byDay].map(([day, rows]) => ({ day, rows })).sort((a, b) => a.day - b.day);
  const body = { first: days[0].day, last: days[days.length - 1].day };
  for (let at = 1; at < days.length; at++) {
    const [before, gap] = [days[at - 1].day, days[at].day - days[at - 1].day];
    if (gap <= STRAY_LIMITS[0].gap) continue;
    const [earlier, later] = [days.slice(0, at), days.slice(at)];
    const lost = earlier.filter(({ day }) => day > before - lookbackDays && day <= body.last - lookbackDays);
    if ((gap > MISTYPED_DAYS || rowsOf(lost) > rowsOf(later)) && areStray(later, gap, earlier))
      return { ...body, last: before };
    const isEarly = gap > Math.max(EARLY_DAYS, lookbackDays) && rowsOf(earlier) <= STRAY_LIMITS[0].rows;
    if (isEarly && areStray(earlier, gap, later)) body.first = days[at].day;
  }
  return body;
}
