import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { parse } from "csv-parse/sync";
import { expect, it } from "vitest";
import { ingestFiles, ingestPaths, namesOf, spinsOf, type Files } from "./harness.js";

const SPINS = "station,artist,title,played_at\n";
const GOOD = "A,Low,Words,2024-01-01\n";

it.each<[string, Files, RegExp]>([
  ["an empty file", { spins: "" }, /spins\.csv, line 1: the file is empty/],
  ["a header alone", { tracks: "track_id,artist,title\n" }, /tracks\.csv, line 1: the header has no rows/],
  [
    "a missing column",
    { spins: "Report\nstation,artist,title\nA,Low,Words" },
    /line 2: missing column played_at or spins \+ days/,
  ],
  [
    "completions above starts",
    {
      artistStations: `seed_artist,artist,title,starts,completions\n\n${"Sade,Low,Words,5,1\n".repeat(50)}Sade,Low,Fear,5,6`,
    },
    /artistStations\.csv, line 53: completions exceed starts .*starts=5, completions=6/,
  ],
  ["a rounded id in a log", { listens: "user,artist\n1.23457E+18,Low" }, /line 2: a spreadsheet has rounded/],
  [
    "a rounded id in a catalogue",
    { artists: "id,name\n1.23457E+18,Low" },
    /line 2: a spreadsheet has rounded/,
  ],
  ["an ambiguous count", { listens: "user,artist,plays\nu,Low,12.000" }, /line 2: a count such as 12\.000/],
  [
    "a quote that swallows rows",
    { spins: `${SPINS}${GOOD}A,"Low,Words,2024-01-01\n${GOOD}A,"Low",Fear,2024-01-01\n` },
    /line 3: a quote opens/,
  ],
  [
    "unreadable rights",
    { tracks: "track_id,artist,title,available_to\n1,Low,Words,soon" },
    /line 2: explicit, markets/,
  ],
  [
    "many bad rows",
    { spins: SPINS + GOOD.repeat(20) + "A,Low,Words,never\n".repeat(5) },
    /line 22: .*date.*5 of this file's 25 rows/,
  ],
  ["ids that nothing names", { listens: "user,track_id\nu,1" }, /line 2: a track id that neither --tracks/],
  [
    "a download cut short",
    { spins: { "a.csv.gz": gzipSync(SPINS + GOOD.repeat(100_000)).subarray(0, -40) } },
    /a\.csv\.gz: cannot be read/,
  ],
  ["a broken archive", { spins: { "a.csv.gz": "not gzip" } }, /a\.csv\.gz: cannot be read/],
])("stops at %s", async (_, files, message) => {
  await expect(ingestFiles(files)).rejects.toMatchObject({
    code: "BAD_INPUT_FILE",
    message: expect.stringMatching(message),
  });
});

it("stops at a missing file", async () => {
  await expect(ingestPaths({ spins: ["missing.csv"] })).rejects.toThrow(
    "missing.csv: no such file or folder.",
  );
});

it("lists rejected rows by their lines, past blank lines and line breaks in quotes", async () => {
  const rows = [
    'A,Low,"Two\r\nLines",2024-01-01',
    "",
    "A,Low,Words,never",
    "A,Earth, Wind & Fire,September,2024-01-01",
    "Total,,,",
  ];
  const { report } = await ingestFiles({ spins: ["Title", SPINS.trim(), ...rows, GOOD].join("\r\n") });
  const listed = parse<{ line: string; cause: string }>(readFileSync(report.rejectsPath!), { columns: true });
  expect(listed.map(({ line, cause }) => `${line} ${cause.slice(0, 10)}`)).toEqual([
    "6 missing or",
    "7 more cells",
    "8 no artist",
  ]);
  expect(report.totals).toEqual({ read: 5, used: 2, duplicate: 0, outsideWindow: 0, rejected: 3 });
});

it("leaves out adverts, idents, handles and concert labels without stopping", async () => {
  const counts = await ingestFiles({
    spins: spinsOf(
      ["SPOT BREAK", "Commercials"],
      ["KEXP", "Top of the hour"],
      ["@somehost", "The Show"],
      ["6.23.06 Pittsburgh, PA", "Alive"],
      ['From "The River"', "Hungry Heart"],
      ["Vancouver 2012", "One"],
      ["Metallica", "One"],
      ["Metallica 12.31.22", "Fuel"],
      ["Death From Above 1979", "Trainwreck"],
      ["From Ashes to New", "Drag Me"],
    ),
  });
  expect(namesOf(counts, "Artist")).toEqual(["Death From Above 1979", "From Ashes to New", "Metallica"]);
  expect(counts.report.totals).toMatchObject({ used: 4, rejected: 6 });
});
