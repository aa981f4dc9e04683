const LOCALE = "en-GB";

function numberFormat(options: Intl.NumberFormatOptions): (value: number) => string {
  const format = new Intl.NumberFormat(LOCALE, options);
  return (value) => format.format(value);
}

export const count = numberFormat({ maximumFractionDigits: 0 });
export const decimal = numberFormat({ minimumSignificantDigits: 3, maximumSignificantDigits: 3 });
export const percent = numberFormat({ style: "percent", maximumSignificantDigits: 3 });

const days = new Intl.DateTimeFormat(LOCALE, { dateStyle: "medium", timeZone: "UTC" });
const moments = new Intl.DateTimeFormat(LOCALE, { dateStyle: "medium", timeStyle: "short" });

/** A day of the logs, which is the same in every time zone. */
export function day(iso: string): string {
  return days.format(new Date(iso));
}

/** When something was done, in the reader's time zone. */
export function moment(iso: string): string {
  return moments.format(new Date(iso));
}

export function counted(amount: number, noun: string): string {
  return `${count(amount)} ${noun}${amount === 1 ? "" : "s"}`;
}

/** `BELOW_THRESHOLD` and `belowThreshold` as "Below threshold". */
export function words(name: string): string {
  const spaced = name.replace(/(?<=[a-z])(?=[A-Z])|[_-]/g, " ").toLowerCase();
  return spaced.charAt(0).toUpperCase() + spaced.slice(1);
}
