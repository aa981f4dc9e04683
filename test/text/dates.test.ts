import fc from "fast-check";
import { describe, expect, it, vi } from "vitest";
import { DateReader } from "../../src/text/dates.js";
import { ingestFiles } from "../ingest/harness.js";

const log = (...dates: string[]) =>
  ["station,artist,title,date", ...dates.map((date) => `A,Low,Words,${date}`)].join("\n");

describe("a date", () => {
  it.each([
    ["2024-01-31T18:30:00Z"],
    ["2024-02-01T00:00:00+05:30"],
    ["2024-01-31 13:30:00.250 -0500"],
    ["2024/01/31 6:30 PM"],
    ["1706725800"],
    ["1706725800000"],
    ["1,706,725,800"],
    ["45322.7708333333"],
    ["20240131183000"],
    ["31 Jan 2024, 18:30"],
    ["Wednesday, January 31st, 2024 at 1:30 p.m. EST"],
    ["Wed Jan 31 18:30:00 UTC 2024"],
    ["31.01.2024 18:30"],
    ["202401311830"],
    ["20240131T183000Z"],
    ["31.01.2024 18.30"],
    ["Wed Jan 31 2024 19:30:00 GMT+0100 (Central European Standard Time)"],
    ["2024-01-31T19:30:00+01:00[Europe/Paris]"],
    ["1 Feb 2024 12 am +05:30"],
    ["2024-01-31", "18h30"],
    ["2024-01-31", "1899-12-30 18:30:00"],
    ["1/31/24", "6:30:00 PM"],
    ["45322", "0.7708333333"],
  ])("may be written %s %s", (date, time = "") => {
    expect(new DateReader("log").read(date, time)).toBe(Date.UTC(2024, 0, 31, 18, 30) / 1000);
  });

  it.each(["2024-02-30", "13/13/2024", "Friday", "7", "2024-01-31 25:00", "31 Foo 2024"])(
    "is not %s",
    (text) => {
      expect(new DateReader("log").read(text)).toBeNaN();
    },
  );

  it("is not replaced by a second column that has no time of day either", () => {
    expect(new DateReader("log").read("2024-01-31", "2024-03-01")).toBe(Date.UTC(2024, 0, 31) / 1000);
  });

  it("is the same instant in each form that JavaScript writes", () => {
    fc.assert(
      fc.property(fc.integer({ min: 2e8, max: 4e9 }), (seconds) => {
        const date = new Date(seconds * 1000);
        const forms = [
          date.toISOString(),
          date.toUTCString(),
          date.toString(),
          date.toLocaleString("en-US", { timeZone: "UTC" }),
        ];
        for (const text of [...forms, String(seconds)])
          expect(new DateReader("log").read(text)).toBe(seconds);
      }),
      { seed: 1 },
    );
  });
});

describe("any text", () => {
  const piece = fc.oneof(
    fc.constantFrom(..."- / . , : T Z + h am p.m. Jan May Mon UTC EST at ( ) [ e+ ٣ １".split(" "), " "),
    fc.constantFrom("2024", "01", "31", "18:30", "1899-12-30", "45322", "1706725800"),
    fc.nat(99).map(String),
    fc.string({ unit: "binary", maxLength: 2 }),
  );
  const text = fc.array(piece, { maxLength: 10 }).map((pieces) => pieces.join(""));

  it("reads as whole seconds or as no date, the same way twice", () => {
    fc.assert(
      fc.property(text, fc.oneof(fc.constant(""), text), (date, time) => {
        const reader = new DateReader("log");
        const seconds = reader.read(date, time);
        expect(Number.isNaN(seconds) || Number.isSafeInteger(seconds)).toBe(true);
        expect(reader.read(date, time)).toBe(seconds);
      }),
      { seed: 2, numRuns: 20_000 },
    );
  });

  it("never rolls a day, month, hour or minute that does not exist over into the next", () => {
    const two = (max: number) => fc.nat(max).map((value) => String(value).padStart(2, "0"));
    fc.assert(
      fc.property(two(14), two(33), two(26), two(62), (month, day, hour, minute) => {
        const iso = `2023-${month}-${day}T${hour}:${minute}`;
        // Broadcast logs write the hour after midnight as 24.
        fc.pre(hour !== "24");
        for (const written of [iso, iso.replace(/\D/g, ""), `${iso.replace(/[-:]/g, "")}00Z`]) {
          const seconds = new DateReader("log").read(written);
          if (Number.isNaN(seconds)) expect(new DateReader("log").read(iso)).toBeNaN();
          else expect(new Date(seconds * 1000).toISOString().slice(0, 16)).toBe(iso);
        }
      }),
      { seed: 3, numRuns: 2000 },
    );
  });

  it.each([
    ["10:00", ""],
    ["10:00", "11:00"],
    ["Monday", "Monday"],
    ["2024-01-31 18:30 +99:00", ""],
    ["2024-01-31 13:30 am", ""],
    ["0024-01-31", ""],
    ["31 Janitor 2024", ""],
    ["z(".repeat(500_000), ""],
  ])("is refused if it is not a date (%#)", (date, time) => {
    expect(new DateReader("log").read(date, time)).toBeNaN();
  });
});

describe("the order of day and month", () => {
  it("is settled by a date far down the column", async () => {
    const { window } = await ingestFiles({
      spins: log(...Array<string>(3000).fill("01/02/2024"), "13/01/2024"),
    });
    expect(window?.to).toBe("2024-02-01");
  });

  it("is taken from the other files where one cannot tell", async () => {
    const { window } = await ingestFiles({
      spins: { "a.csv": log("01/03/2024"), "b.csv": log("25/02/2024") },
    });
    expect(window?.to).toBe("2024-03-01");
  });

  it("stops the build where nothing settles it, naming the option", async () => {
    await expect(ingestFiles({ spins: log("01/02/2024") })).rejects.toThrow(/01\/02\/2024.*--date-order/);
    const { window } = await ingestFiles({ spins: log("01/02/2024") }, { dateOrder: "day-first" });
    expect(window?.to).toBe("2024-02-01");
  });
});

it("ignores the machine's time zone", async () => {
  vi.stubEnv("TZ", "Pacific/Kiritimati");
  const { window } = await ingestFiles(
    { spins: log("2024-01-31 23:30:00", "31 Jan 2024 00:10") },
    { lookbackDays: 1 },
  );
  vi.unstubAllEnvs();
  expect(window).toEqual({ from: "2024-01-31", to: "2024-01-31" });
});
