import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import iconv from "iconv-lite";
import { describe, expect, it } from "vitest";
import { readTable } from "../../src/tables/read-table.js";
import { withWorkspace } from "../../src/tables/workspace.js";
import { scratchFolder } from "../support/cli.js";
import { countsOf, entityOf, ingestFiles, ingestPaths, listensOf } from "./harness.js";

const ROWS = [
  ["station", "artist", "title", "played_at"],
  ["KEXP", "Beyoncé", "Déjà Vu", "2024-01-13 10:00:00"],
  ["KEXP", "Earth, Wind & Fire", "September", "2024-01-02 11:30:00"],
  ["WFMU", "Sigur Rós", "Hoppípolla", "2024-02-03 11:00:00"],
  ["WFMU", "311", "Amber", "2024-02-23 11:00:00"],
  ["KEXP", "Beyoncé", "Déjà Vu", "2024-02-25 18:00:00"],
];
const COUNTS = [
  "KEXP beyonce/deja-vu 2/2",
  "KEXP earth-wind-and-fire/september 1/3",
  "WFMU 311/amber 1/1",
  "WFMU sigur-ros/hoppipolla 1/2",
];
const delimited = (separator: string, lineEnd = "\n") =>
  ROWS.map((row) => row.map((cell) => (cell.includes(",") ? `"${cell}"` : cell)).join(separator)).join(
    lineEnd,
  );
const CSV = delimited(",");
const OBJECTS = ROWS.slice(1).map(([channel, name, song, timestamp]) => ({
  channel,
  artist: { name },
  song,
  timestamp,
}));

describe("a log gives the same counts as", () => {
  it.each<[string, string, string | Uint8Array]>([
    ["CSV", "a.csv", CSV],
    [
      "semicolons and CRLF under a title",
      "a.CSV",
      `sep=;\r\nSpin report\r\n\r\n${delimited(";", "\r\n")}\r\n;;;\r\n`,
    ],
    ["pipes and old Mac line ends", "a.txt", delimited("|", "\r")],
    ["gzipped TSV", "a [1].tsv.gz", gzipSync(delimited("\t"))],
    ["UTF-8 with a byte-order mark", "a.csv", `\ufeff${CSV}`],
    ["UTF-16", "a.txt", iconv.encode(delimited("\t", "\r\n"), "utf16be", { addBOM: true })],
    ["Windows-1252", "a.csv", iconv.encode(CSV, "windows-1252")],
    [
      "padded headers in other words",
      "a.csv",
      CSV.replace(/.*/, " Call Sign , Performer,Song Name ,Date (UTC)"),
    ],
    ["a JSON array", "a.json", JSON.stringify(OBJECTS, null, 2)],
    ["JSON inside a wrapper", "a.json", JSON.stringify({ count: 5, data: { plays: OBJECTS } })],
    ["JSON Lines", "a.jsonl.gz", gzipSync(OBJECTS.map((object) => JSON.stringify(object)).join("\n"))],
    ["xlsx", "a.xlsx", readFileSync(new URL("fixtures/spins.xlsx", import.meta.url))],
  ])("%s", async (_, name, content) => {
    const counts = await ingestFiles({ spins: { [name]: content } });
    expect(countsOf(counts)).toEqual(COUNTS);
    expect(counts.report.totals).toMatchObject({ read: 5, used: 5 });
  });

  it("typed Parquet, beside a CSV of the same plays", async () => {
    const folder = scratchFolder();
    writeFileSync(join(folder, "b.csv"), CSV);
    await withWorkspace(scratchFolder(), 1, ({ connection }) =>
      connection.run(`COPY (FROM '${folder}/b.csv') TO '${folder}/a.parquet'`),
    );
    const counts = await ingestPaths({ spins: [join(folder, "*")] });
    expect(countsOf(counts)).toEqual(COUNTS);
    expect(counts.report.files.map(({ used }) => used)).toEqual([5, 0]);
  });
});

it("keeps ids as text", async () => {
  const listens = '{"user":"007","artist_id":18446744073709551615}\n{"user":7,"artist_id":"007"}';
  expect(listensOf(await ingestFiles({ listens: { "a.jsonl": listens } }))).toEqual([
    "007 18446744073709551615 1",
    "7 007 1",
  ]);
});

it("reads stray quotes in a TSV as text", async () => {
  const counts = await ingestFiles({ artists: 'id\tname\n1\t"Weird Al" Yankovic\n2\t"Unclosed\n3\tLow\n' });
  expect(counts.entities.names).toEqual(['"Weird Al" Yankovic', '"Unclosed', "Low"]);
});

it("matches a column named by --column", async () => {
  const spins = CSV.replace("station", "outlet");
  await expect(ingestFiles({ spins })).rejects.toThrow(
    /spins\.csv, line 1: missing column station.*--column station=/,
  );
  expect(countsOf(await ingestFiles({ spins }, { column: ["station=Outlet"] }))).toEqual(COUNTS);
  await expect(ingestFiles({ spins: CSV }, { column: ["station=outlet"] })).rejects.toThrow(
    /has the header outlet/,
  );
});

describe("exports of listening services", () => {
  it("reads Spotify's history, leaving out podcasts and skips", async () => {
    const stream = (minute: number, ms_played: number, track: string | null) => ({
      ts: `2024-01-01T10:0${minute}:00Z`,
      ms_played,
      master_metadata_track_name: track,
      master_metadata_album_artist_name: track && "Low",
      master_metadata_album_album_name: track && "Hope",
    });
    const counts = await ingestFiles({
      listens: {
        "ada/Spotify Extended Streaming History/Streaming_History_Audio_0.json": JSON.stringify([
          stream(1, 200_000, "Words"),
          stream(2, 4000, "Words"),
          stream(3, 900_000, null),
        ]),
        "ada/Spotify Extended Streaming History/Streaming_History_Audio_1.json": JSON.stringify([
          stream(4, 60_000, "Words"),
        ]),
      },
    });
    expect(listensOf(counts)).toEqual(["ada low/words 2"]);
    expect(entityOf(counts, "Track", "low/words")?.album).toBe("Hope");
    expect(counts.report.totals.rejected).toBe(2);
  });

  it("reads ListenBrainz and each form of Last.fm export", async () => {
    const scrobble = {
      artist: { "#text": "Low" },
      name: "Words",
      date: { uts: "1704103200", "#text": "01 Jan 2024, 10:00" },
    };
    const counts = await ingestFiles({
      listens: {
        "1.jsonl": JSON.stringify({
          listened_at: 1_704_103_200,
          user_name: "ada",
          track_metadata: {
            artist_name: "Low",
            track_name: "Words",
            additional_info: { isrc: "usab1-94-00001" },
          },
        }),
        "user.json": JSON.stringify({ user_id: 1, username: "ada" }),
        "bo.csv":
          'uts,utc_time,artist,artist_mbid,album,album_mbid,track,track_mbid\n1704103200,"01 Jan 2024, 10:00",Low,,,,Words,',
        "cy.csv": "Low,Hope,Words,01 Jan 2024 10:00\n",
        "di.json": JSON.stringify([
          { track: [{ artist: scrobble.artist, name: "Now" }, scrobble], "@attr": { page: "1" } },
        ]),
      },
    });
    expect(listensOf(counts)).toEqual(["ada", "bo", "cy", "di"].map((user) => `${user} low/words 1`));
    expect(entityOf(counts, "Track", "low/words")?.isrc).toBe("USAB19400001");
  });
});

it("reads a side file with its line numbers", async () => {
  const path = join(scratchFolder(), "rules.csv");
  writeFileSync(path, 'Rules\n\nAction;Why\nblock;"two\nlines"\n\n pin ;new\n');
  expect(
    await readTable(path, { action: {}, reason: { aliases: ["why"] }, until: { optional: true } }),
  ).toEqual([
    { line: 4, values: { action: "block", reason: "two\nlines", until: "" } },
    { line: 7, values: { action: "pin", reason: "new", until: "" } },
  ]);
});
