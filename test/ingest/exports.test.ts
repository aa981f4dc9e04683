import iconv from "iconv-lite";
import { describe, expect, it } from "vitest";
import type { Counts } from "../../src/core/counts.js";
import { countsOf, entityOf, ingestFiles, namesOf, spinsOf } from "./harness.js";

const SPINS = "station,artist,title,played_at\n";
const artistsOf = (counts: Counts, title: string) =>
  entityOf(counts, "Track", counts.entities.keys[counts.entities.names.indexOf(title)])?.artists;

describe("accents survive", () => {
  it.each(["Beyoncé", "Motörhead", "Señor Coconut", "João Gilberto", "Sigur Rós", "Guns N’ Roses"])(
    "in a small Windows-1252 file with %s",
    async (artist) => {
      const counts = await ingestFiles({ listens: iconv.encode(`user,artist\nu,${artist}`, "windows-1252") });
      expect(namesOf(counts, "Artist")).toEqual([artist]);
      expect(counts.report.notes.join()).toMatch(/was read as windows-125/);
    },
  );

  it.each(["windows-1252", "utf-8"])("far down a file in %s", async (encoding) => {
    const text = `user,artist\n${"u,Low\n".repeat(100_000)}u,Mötley Crüe\n`;
    const counts = await ingestFiles({ listens: iconv.encode(text, encoding) });
    expect(namesOf(counts, "Artist")).toEqual(["Low", "Mötley Crüe"]);
  });

  it("in UTF-8 that has a single one, and a DOS end mark", async () => {
    const counts = await ingestFiles({ spins: `${SPINS}A,Beyoncé,Halo,2024-01-01\n\x1a` });
    expect(namesOf(counts, "Artist")).toEqual(["Beyoncé"]);
  });
});

it("names an encoding that it does not know", async () => {
  await expect(ingestFiles({ spins: SPINS }, { encoding: "klingon" })).rejects.toThrow(
    /klingon is not supported/,
  );
});

it.each([
  ["a title of two lines", `Our 12" singles\n"Spins\nof January",,,\n${SPINS}A,Low,Words,2024-01-01\n`],
  ["a wrapped header", 'station,"artist\nname",title,played_at\nA,Low,Words,2024-01-01\n'],
  [
    "mixed line ends",
    ["\r\n", "\r", "\n"].reduce((text, end) => `${text}${end}A,Low,Words,2024-01-01 10:00`, SPINS.trim()),
  ],
  ["a timestamp that is a time of day", "Station,Date,Timestamp,Artist,Title\nA,2024-01-01,10:00,Low,Words"],
  ["a day that is a weekday", "Station,Day,Time,Artist,Title\nA,Monday,2024-01-01 10:00,Low,Words"],
])("loses no row to %s", async (_, spins) => {
  const counts = await ingestFiles({ spins });
  expect(countsOf(counts)).toEqual(["A low/words 1/1"]);
  expect(counts.report.totals.rejected).toBe(0);
});

it("keeps a name that goes on after its quotes", async () => {
  const counts = await ingestFiles({ spins: `${SPINS}A,"Weird Al" Yankovic,"Eat It",2024-01-01` });
  expect(artistsOf(counts, "Eat It")).toEqual(['"Weird Al" Yankovic']);
});

it("does not take a missing value for an id that tracks share", async () => {
  const ids = ["NULL", "NULL", "NA", "None", "nan", "007"];
  const counts = await ingestFiles({
    listens: `user,track_id,artist,title\n${ids.map((id, at) => `u,${id},Low,S${at}`).join("\n")}`,
    tracks: "track_id,artist,title,markets\n007,Low,S5,NA",
  });
  expect(counts.entities.keys).toEqual(["low", "007", "low/s0", "low/s1", "low/s2", "low/s3", "low/s4"]);
  expect(entityOf(counts, "Track", "007")?.markets).toEqual(["NA"]);
});

it("reads credits with little evidence, as lists and with HTML escapes", async () => {
  const expected = Object.entries({
    "AC/DC": ["AC/DC"],
    "AC/DC/Axl Rose": ["AC/DC", "Axl Rose"],
    "Chloe X Halle": ["Chloe X Halle"],
    "Drake x Future": ["Drake", "Future"],
    "Nelly / Ashanti": ["Nelly", "Ashanti"],
    "Little Feat f/Bonnie Raitt": ["Little Feat", "Bonnie Raitt"],
    "Little Feat x Bob Seger": ["Little Feat", "Bob Seger"],
    "Brooks &amp; Dunn": ["Brooks & Dunn"],
    "['Tyler, The Creator', 'Kali Uchis']": ["Tyler, The Creator", "Kali Uchis"],
    '[{"id":1,"name":"Sade"},{"id":2,"name":"Low"}]': ["Sade", "Low"],
  });
  const counts = await ingestFiles({
    spins: spinsOf(...expected.map(([credit], at): [string, string] => [credit, `Song ${at}`])),
  });
  expect(expected.map((_, at) => artistsOf(counts, `Song ${at}`))).toEqual(
    expected.map(([, names]) => names),
  );
});

it("tells a band from the ident of a station with its name", async () => {
  const rows = [
    "KISS,KISS,Beth",
    "KISS,KISS,You're listening to KISS",
    "311,311,Amber",
    "WFMU,WFMU,Freeform",
    "WFMU,The Rock 99.5 FM,Mornings",
    "WFMU,,SPOT BREAK",
  ];
  const counts = await ingestFiles(
    { spins: SPINS + rows.map((row) => `${row},2024-01-01`).join("\n") },
    { maxRejects: 0 },
  );
  expect(namesOf(counts, "Track")).toEqual(["Amber", "Beth"]);
});

it("keeps only the guests that at least half of a track's plays credit", async () => {
  const counts = await ingestFiles({
    spins: spinsOf(
      ["Jimmy Buffett", "Margaritaville"],
      ["Jimmy Buffett", "Margaritaville"],
      ["Jimmy Buffett/George Strait/Alan Jackson", "Margaritaville"],
      ["Eminem", "Stan"],
      ["Eminem feat. Dido", "Stan"],
    ),
  });
  expect(artistsOf(counts, "Margaritaville")).toEqual(["Jimmy Buffett"]);
  expect(artistsOf(counts, "Stan")).toEqual(["Eminem", "Dido"]);
});

it("does not take the order of day and month from another source's files", async () => {
  const spins = {
    "london.csv": "channel,artist,song,date\nB,Low,Words,01/02/2024",
    "seattle.csv": `${SPINS}A,Low,Words,01/31/2024`,
  };
  await expect(ingestFiles({ spins })).rejects.toThrow(/london\.csv.*--date-order/);
});
