import { FLAW, FLAWS } from "../tables/formats/layout.js";

/**
 * Why a row is rejected. An `expected` row is a normal part of a log that is not a play of music. `faulty` rows stop
 * the build when there are many, and a `fatal` one always does.
 */
const CAUSES = {
  advert: ["expected", "advert break or promotion"],
  ident: ["expected", "station ident"],
  handle: ["expected", "handle, web address or phone number"],
  concert: ["expected", "concert date or album in place of the artist"],
  nobody: ["expected", "a placeholder such as Various Artists in place of the artist"],
  notMusic: ["expected", "air break, podcast or other entry without a track"],
  skipped: ["expected", "skipped, or played for less than 30 seconds"],
  undated: ["expected", "a scrobble that has no date, or was still playing"],
  strayDate: ["expected", "a date far from the rest of the log"],
  unplayed: ["expected", "a count of zero"],
  header: ["expected", "repeated header"],
  extraCells: ["faulty", FLAWS[FLAW.extraCells]],
  noStation: ["faulty", "no station"],
  noSeed: ["faulty", "no seed artist"],
  noUser: ["faulty", "no user"],
  noArtist: ["faulty", "no artist"],
  noTitle: ["faulty", "no title"],
  unknownTrack: ["faulty", "a track id that neither --tracks nor another row gives an artist for"],
  badDate: ["faulty", "missing or unreadable date"],
  badCount: ["faulty", "a count that is missing, negative or not a whole number"],
  badDays: ["faulty", "days is not a positive number"],
  badFlag: ["faulty", "completed is neither true nor false"],
  // Rights and ratings guard what is played, so a value that cannot be read is never taken as "no limit".
  badRights: ["fatal", "explicit, markets, available_from or available_to cannot be read"],
  ambiguousCount: ["fatal", "a count such as 12.000 could be 12 or 12000; save it without separators"],
  roundedId: ["fatal", "a spreadsheet has rounded an id, as in 1.23457E+18; export it again as text"],
  excessCompletions: ["fatal", "completions exceed starts"],
} as const;

export type CauseName = keyof typeof CAUSES;

/** Causes travel through SQL as these codes, which rise with severity. 0 is a good row. */
export const CAUSE = Object.fromEntries(Object.keys(CAUSES).map((name, at) => [name, at + 1])) as Record<
  CauseName,
  number
>;

/** The cause for each `flaw` that a table can give a row. */
export const FLAW_CAUSES = [0, CAUSE.extraCells];

const BY_CODE = Object.values(CAUSES);

export function describeCause(code: number): { severity: "expected" | "faulty" | "fatal"; text: string } {
  const [severity, text] = BY_CODE[code - 1];
  return { severity, text };
}
