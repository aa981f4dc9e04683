import { cached } from "../core/cached.js";
import { DAY_SECONDS } from "../core/time.js";
import { fileError } from "../tables/file-errors.js";
import { DateReader, dayText, settleDateOrder, type DateOrder } from "../text/dates.js";
import { cleanText, foldName } from "../text/names.js";
import { readTable, type TableRow } from "../tables/read-table.js";
import { readDecimal } from "../text/values.js";
import type { ListenerOutcome } from "./analyse.js";
import { assignVariant, type Variant } from "./assign.js";

const COLUMNS = {
  listener: { aliases: ["listener_id", "listener_key", "user", "user_id"] },
  outcome: {
    aliases: [
      "minutes",
      "listening_minutes",
      "minutes_listened",
      "listening_time",
      "seconds",
      "listening_seconds",
      "hours",
      "value",
    ],
  },
  variant: { aliases: ["group", "arm", "model"], optional: true },
  week: { aliases: ["week_start", "date", "day"], optional: true },
};
/** `3`, `Week 3` or `2026-W03`, as opposed to a date. */
const WEEK_LABEL = /^(?:w(?:eek)? ?)?(\d{1,3}|\d{4}-?W\d\d)(?:\.0+)?$/i;
/** A spreadsheet's last row, which would pass for one very keen listener. */
const TOTALS_ROW = /^(?:grand )?totals?:?$/i;

export interface OutcomeOptions {
  variants: readonly Variant[];
  /** Gives the variant of a listener whose row has none. */
  experiment?: string;
  dateOrder?: DateOrder;
}

type Refuse = (row: TableRow, cause: string) => never;

/** The whole column settles whether `1,200` has a decimal comma. */
function amountsOf(rows: TableRow[], refuse: Refuse): number[] {
  const shows = (pattern: RegExp): boolean => rows.some(({ values }) => pattern.test(values.outcome));
  const comma = shows(/,(?:\d\d?|\d{4,})$/);
  const point = shows(/\.(?:\d\d?|\d{4,})$|,\d{3}[.,]/);
  return rows.map((row) => {
    const written = row.values.outcome;
    if (!comma && !point && /^[1-9]\d{0,2},\d{3}$/.test(written)) {
      refuse(
        row,
        `the outcome ${written} could have a decimal comma or a thousands separator. Write it as a plain number`,
      );
    }
    const grouping =
      comma && !point ? /[.\s'’](?=\d{3}\b)/g : point ? /[,\s'’](?=\d{3}\b)/g : /[\s'’](?=\d{3}\b)/g;
    const amount = readDecimal(written.replace(grouping, ""));
    return Number.isFinite(amount)
      ? amount
      : refuse(row, `the outcome is ${JSON.stringify(written)}; expected a number from 0`);
  });
}

/** Labels stay as they are. Dates fall into weeks counted from the first, each named by its first day. */
function weeksOf(path: string, rows: TableRow[], dateOrder: DateOrder | undefined, refuse: Refuse): string[] {
  if (rows.every(({ values }) => values.week === "")) return rows.map(() => "");
  const unreadable = (row: TableRow): never =>
    refuse(row, `the week is ${JSON.stringify(row.values.week)}; expected all week numbers or all dates`);
  if (WEEK_LABEL.test(rows[0].values.week)) {
    return rows.map(
      (row) => WEEK_LABEL.exec(row.values.week)?.[1].replace(/^0+(?=\d)/, "") ?? unreadable(row),
    );
  }
  const reader = new DateReader(path);
  const read = (): number[] =>
    rows.map((row) => {
      const day = Math.floor(reader.read(row.values.week) / DAY_SECONDS);
      return Number.isNaN(day) ? unreadable(row) : day;
    });
  let days = read();
  if (settleDateOrder([reader], dateOrder)) days = read();
  const first = days.reduce((least, day) => Math.min(least, day));
  return days.map((day) => dayText((day - ((day - first) % 7)) * DAY_SECONDS));
}

/** One outcome per listener. Several rows for one listener and week add up. */
export async function readOutcomes(
  path: string,
  { variants, experiment, dateOrder }: OutcomeOptions,
): Promise<ListenerOutcome[]> {
  const refuse: Refuse = ({ line }, cause) => {
    throw fileError(path, line, `${cause}.`);
  };
  const variantOf = (row: TableRow): string => {
    const { listener, variant: written } = row.values;
    if (written === "") {
      if (experiment === undefined)
        refuse(row, "there is no variant. Add that column, or pass --experiment to work it out");
      return assignVariant(experiment, listener, variants).name;
    }
    const known = variants.find(({ name }) => foldName(name) === foldName(written));
    const names = variants.map(({ name }) => name).join(" or ");
    return (
      known?.name ??
      refuse(
        row,
        `the variant is ${JSON.stringify(written)}, not ${names}. Name yours with --variants, the control last, as in new=70,old=30`,
      )
    );
  };

  const rows = (await readTable(path, COLUMNS)).filter(({ values }) => !TOTALS_ROW.test(values.listener));
  if (rows.length === 0) throw fileError(path, 2, "the file has no rows.");
  const amounts = amountsOf(rows, refuse);
  const weeks = weeksOf(path, rows, dateOrder, refuse);
  const listeners = new Map<string, ListenerOutcome>();
  rows.forEach((row, at) => {
    const listener = cleanText(row.values.listener);
    if (listener === "") refuse(row, "the listener is empty");
    const variant = variantOf(row);
    const outcome = cached(listeners, listener, () => ({ variant, weeks: new Map() }));
    if (outcome.variant !== variant)
      refuse(row, `listener ${listener} is in ${variant} here, but in ${outcome.variant} above`);
    outcome.weeks.set(weeks[at], (outcome.weeks.get(weeks[at]) ?? 0) + amounts[at]);
  });
  // In a fixed order, so that the shuffles do not depend on how the file is sorted.
  return [...listeners.keys()].sort().map((listener) => listeners.get(listener)!);
}
