import { HorotoneError } from "../core/errors.js";
import { DAY_SECONDS } from "../core/time.js";
import { foldName } from "./names.js";

export type DateOrder = "day-first" | "month-first";

/** Play times are kept as unsigned 32-bit seconds, and 0 stands for "no date". This is 2100-01-01. */
export const LATEST_TIME = 4_102_444_800;
/** The spreadsheet serial of 1970-01-01. */
const SERIAL_EPOCH = 25_569;
/** Longer text is not looked at, which bounds the work of the patterns below. */
const LONGEST_DATE = 200;
const MONTHS = "january february march april may june july august september october november december".split(
  " ",
);
const ZONE_HOURS: Record<string, number> = {
  z: 0,
  utc: 0,
  gmt: 0,
  bst: 1,
  cet: 1,
  cest: 2,
  est: -5,
  edt: -4,
  cst: -6,
  cdt: -5,
  mst: -7,
  mdt: -6,
  pst: -8,
  pdt: -7,
  akst: -9,
  akdt: -8,
  hst: -10,
  eet: 2,
  eest: 3,
  jst: 9,
  aest: 10,
  aedt: 11,
  nzst: 12,
  nzdt: 13,
};

const NUMBER = /^\d+(?:[.,]\d+)?(?:e\+?\d+)?$/;
/** Epoch seconds or milliseconds to which a spreadsheet has added thousands separators. */
const GROUPED_EPOCH = /^\d{1,3}([,. '])\d{3}(?:\1\d{3}){2,3}$/;
const CLOCK =
  /(?:^|t|,? (?:at )?)(\d\d?):(\d\d)(?::(\d\d)(?:[.,]\d+)?)? ?(?:([ap])\.?m\.?)? ?([a-z]{1,4})? ?(?:([+-])(\d\d?):?(\d\d)?)?( \d{4})?$/;
const WEEKDAY = /^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,?(?: |$)/;
/** The name of a zone after its offset, as in `(Central European Time)` or `[Europe/Paris]`. */
const ZONE_NAME = /(?<=[+-]\d\d:?\d\d|z) ?[([].*[)\]]$/;
/** Times of day without colons: `20240131T183000Z`, `18.30` or `18h30`, and `6 pm`. */
const BASIC_ISO = /^(\d{4})(\d\d)(\d\d)t(\d\d)(\d\d)(\d\d)/;
const DOTTED_CLOCK = /(?<=^|\d )([1-9]|[012]\d)[.h](\d\d)(?= ?[ap]\.?m\.?$|$)/;
const BARE_HOUR = /(?<=^| )\d\d?(?= ?[ap]\.?m\b)/;
/** The dates that spreadsheets, databases and pandas put before a bare time of day. */
const DAY_ZERO = /^(?:1899-12-3[01]|19[07]0-01-01|12\/30\/1899|30[/.]12[/.]1899)[ t]/;
const YEAR_FIRST = /^([1-9]\d{3})[-/.](\d\d?)[-/.](\d\d?)$/;
const YEAR_LAST = /^(\d\d?)[-/.] ?(\d\d?)[-/.] ?(\d{4}|\d\d)$/;
const DAY_THEN_NAME =
  /^(?<day>\d\d?)(?:st|nd|rd|th|\.)?[-/ ]?(?<month>[a-z]{3,9})\.?,?[-/ ]?(?<year>\d{4}|\d\d)$/;
const NAME_THEN_DAY = /^(?<month>[a-z]{3,9})\.?[-/ ](?<day>\d\d?)(?:st|nd|rd|th)?,?[-/ ](?<year>\d{4}|\d\d)$/;

function tidy(written: string): string {
  return foldName(written)
    .replace(GROUPED_EPOCH, (number) => number.replace(/\D/g, ""))
    .replace(ZONE_NAME, "")
    .replace(BASIC_ISO, "$1-$2-$3 $4:$5:$6")
    .replace(DOTTED_CLOCK, "$1:$2")
    .replace(BARE_HOUR, "$&:00");
}

/** Whether text is a day of the week or a time of day, with no date. */
export function isWeekdayOrClock(written: string): boolean {
  const text = tidy(written).replace(WEEKDAY, "");
  return text === "" || CLOCK.exec(text)?.index === 0;
}

export function dayText(seconds: number): string {
  return new Date(seconds * 1000).toISOString().slice(0, 10);
}

function midnight(year: number, month: number, day: number): number {
  const fullYear = year >= 100 ? year : year + (year < 70 ? 2000 : 1900);
  const date = new Date(Date.UTC(fullYear, month - 1, day));
  return date.getUTCMonth() === month - 1 && date.getUTCDate() === day ? date.getTime() / 1000 : NaN;
}

/** Seconds after midnight UTC. A time without a zone is taken as it stands. */
function clockSeconds(clock: RegExpExecArray): number {
  const [, hours, minutes, seconds = 0, half, zone = "z", sign, offsetHours = 0, offsetMinutes = 0] = clock;
  if (
    +hours > (half === "a" ? 12 : 24) ||
    +offsetHours > 14 ||
    +offsetMinutes > 59 ||
    +minutes > 59 ||
    +seconds > 60
  )
    return NaN;
  const hour = half ? (+hours % 12) + (half === "p" ? 12 : 0) : +hours;
  const offset = (sign === "-" ? -1 : 1) * (+offsetHours * 60 + +offsetMinutes) + ZONE_HOURS[zone] * 60;
  return (hour * 60 + +minutes - offset) * 60 + +seconds;
}

/** The size of a number tells its unit, since the plausible ranges do not overlap. */
function fromNumber(value: number): number {
  if (value > SERIAL_EPOCH && value < 1e5) return Math.round((value - SERIAL_EPOCH) * DAY_SECONDS);
  const digits = /^((?:19|20)\d\d)(\d\d)(\d\d)(?:(\d\d)(\d\d)(\d\d)?)?$/.exec(String(value));
  if (digits) {
    const [, year, month, day, hours = 0, minutes = 0, seconds = 0] = digits;
    if (+hours > 24 || +minutes > 59 || +seconds > 60) return NaN;
    return midnight(+year, +month, +day) + +hours * 3600 + +minutes * 60 + +seconds;
  }
  const unit = [1, 1e3, 1e6, 1e9].find((perSecond) => value / perSecond < LATEST_TIME);
  return unit && value / unit >= 1e8 ? Math.floor(value / unit) : NaN;
}

/** Reads the dates of one file, and gathers what they show about the order of day and month. */
export class DateReader {
  readonly ordersSeen = new Set<DateOrder>();
  /** A date that could be read either way. */
  ambiguous: string | undefined;
  order: DateOrder = "month-first";

  constructor(
    readonly path: string,
    /** Files that share their columns are one source, and are taken to write dates alike. */
    readonly source = 0,
  ) {}

  /** Epoch seconds, or NaN. `time` is a second column, used where `date` has only a day, a weekday or a time of day. */
  read(date: string, time = ""): number {
    if (date.length > LONGEST_DATE || time.length > LONGEST_DATE) return NaN;
    const text = tidy(date);
    if (time && text.replace(WEEKDAY, "") === "") return this.read(time);
    const clock = CLOCK.exec(text);
    if (clock?.index === 0) return time ? this.read(time) + clockSeconds(clock) : NaN;
    if (clock) return this.readDay(text.slice(0, clock.index) + (clock[9] ?? "")) + clockSeconds(clock);
    const seconds = NUMBER.test(text) ? fromNumber(Number(text.replace(",", "."))) : this.readDay(text);
    return seconds % DAY_SECONDS === 0 && time.trim() ? this.withTime(seconds, time) : seconds;
  }

  private withTime(day: number, time: string): number {
    const text = tidy(time).replace(DAY_ZERO, "");
    const clock = CLOCK.exec(text);
    if (clock?.index === 0) return day + clockSeconds(clock);
    const fraction = Number(text.replace(",", "."));
    if (fraction >= 0 && fraction < 1) return day + Math.round(fraction * DAY_SECONDS);
    const full = this.read(text);
    return full % DAY_SECONDS === 0 ? day : full;
  }

  private readDay(written: string): number {
    const text = written.replace(WEEKDAY, "").trim();
    const yearFirst = YEAR_FIRST.exec(text);
    if (yearFirst) return midnight(+yearFirst[1], +yearFirst[2], +yearFirst[3]);
    const yearLast = YEAR_LAST.exec(text);
    if (yearLast) return this.readEitherWay(yearLast);
    const named = (DAY_THEN_NAME.exec(text) ?? NAME_THEN_DAY.exec(text))?.groups;
    return named
      ? midnight(+named.year, MONTHS.findIndex((month) => month.startsWith(named.month)) + 1, +named.day)
      : NaN;
  }

  private readEitherWay([text, first, second, year]: RegExpExecArray): number {
    const order = +first > 12 ? "day-first" : +second > 12 ? "month-first" : undefined;
    const seconds =
      (order ?? this.order) === "day-first"
        ? midnight(+year, +second, +first)
        : midnight(+year, +first, +second);
    if (Number.isNaN(seconds)) return NaN;
    if (order) this.ordersSeen.add(order);
    else if (+first !== +second) this.ambiguous ??= text;
    return seconds;
  }
}

/**
 * Gives each reader the order that its whole column shows, else the order given, else the one that the other files
 * of its source agree on. Returns whether any dates were read the wrong way round and must be read again.
 */
export function settleDateOrder(readers: DateReader[], given: DateOrder | undefined): boolean {
  const only = (orders: Set<DateOrder>): DateOrder | undefined =>
    orders.size === 1 ? [...orders][0] : undefined;
  const shared = ({ source }: DateReader): DateOrder | undefined =>
    only(new Set(readers.flatMap((other) => (other.source === source ? [...other.ordersSeen] : []))));
  let changed = false;
  for (const reader of readers.filter(({ ambiguous }) => ambiguous)) {
    const order = only(reader.ordersSeen) ?? given ?? shared(reader);
    if (!order) {
      throw new HorotoneError(
        "BAD_INPUT_FILE",
        `${reader.path}: the date ${reader.ambiguous} could be day-first or month-first, and the other dates ` +
          "do not settle it. Pass --date-order day-first or --date-order month-first.",
      );
    }
    changed ||= order !== reader.order;
    reader.order = order;
  }
  return changed;
}
