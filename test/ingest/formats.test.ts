import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import iconv from "iconv-lite";
import { describe, expect, it } from "vitest";
import { readTable } from "../../src/tables/read-table.js";
import { withWorkspace } from "../../src/tables/workspace.js";
import { scratchFolder } from "../support/cli.js";
import { countsOf, entityOf, ingestFiles, ingestPaths, listensOf, membersOf, namesOf } from "./harness.js";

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

describe("Parquet", () => {
  async function parquet(select: string, folders = "data", options = "") {
    const folder = join(scratchFolder(), folders);
    mkdirSync(folder);
    await withWorkspace(scratchFolder(), 1, ({ connection }) =>
      connection.run(
        `COPY (SELECT ${select}) TO '${folder}/${options ? "parts" : "a.parquet"}' (FORMAT parquet${options})`,
      ),
    );
    return [folder];
  }

  it.each([
    ["a list", "['David Bowie', NULL, 'Björk']"],
    ["a list of bytes", "[encode('David Bowie'), encode('Björk')]"],
    ["a list of structs", "[{id: 1, name: encode('David Bowie')}, {id: 2, name: encode('Björk')}]"],
    ["a struct", "{name: 'David Bowie; Björk', rank: 1}"],
    ["a map", "MAP {'name': 'David Bowie; Björk'}"],
    ["JSON", `'{"name": ["David Bowie", "Björk"]}'::JSON`],
    ["bytes", "encode('David Bowie; Björk')"],
  ])("gives the artists in %s", async (_, artist) => {
    const listens = await parquet(
      `7.00::DECIMAL(5, 2) AS user, ${artist} AS artist, encode('Jóga') AS title`,
    );
    const counts = await ingestPaths({ listens });
    expect(listensOf(counts)).toEqual(["7 david-bowie/joga 1"]);
    expect(entityOf(counts, "Track", "david-bowie/joga")?.artists).toEqual(["David Bowie", "Björk"]);
  });

  it("gives the genres in a list", async () => {
    const artists = await parquet("'Low' AS artist, [{name: 'slowcore'}, {name: 'folk, sad'}] AS genres");
    expect(entityOf(await ingestPaths({ artists }), "Artist", "low")?.genres).toEqual([
      "slowcore",
      "folk, sad",
    ]);
  });

  const SPIN = "'Low' AS artist, 'Words' AS title, DATE '2024-01-01' AS played_at";
  it.each([
    ["format=parquet", "'Indie' AS format", ["Indie"]],
    ["format=parquet", "1 AS other", []],
    ["format=v2", "'Indie' AS channel_genre", ["Indie"]],
  ])("takes no column from a folder named %s beside %s", async (folder, column, formats) => {
    const counts = await ingestPaths({
      spins: await parquet(`'KEXP' AS station, ${SPIN}, ${column}`, folder),
    });
    expect(namesOf(counts, "Format")).toEqual(formats);
  });

  it("takes from its folders the columns that it is partitioned by", async () => {
    const select = `unnest(['KEXP', 'Radio 1']) AS station, 'Indie' AS format, ${SPIN}`;
    const counts = await ingestPaths({
      spins: await parquet(select, "data", ", PARTITION_BY (format, station)"),
    });
    expect(membersOf(counts, "Format", "indie")).toEqual(["KEXP", "Radio 1"]);
  });
});

it.each([
  ["windows-1250", ["Czesław Niemen", "Dżem", "Leoš Janáček"]],
  ["windows-1251", ["Аквариум", "Земфира", "Кино"]],
  ["windows-1252", ["Björk", "Mylène Farmer", "Señor Coconut", "Sinéad O’Connor"]],
])("reads the letters of %s, however late they come", async (encoding, artists) => {
  for (const plainRows of [1, 100_000]) {
    const text = `user,artist\n${"u,Low\n".repeat(plainRows)}${artists.map((artist) => `u,${artist}\n`).join("")}`;
    const counts = await ingestFiles({ listens: iconv.encode(text, encoding) });
    expect(namesOf(counts, "Artist").sort()).toEqual([...artists, "Low"].sort());
  }
});

describe("a file with no header", () => {
  const listens =
    "user_1\t2009-05-03T15:48:25Z\t\tBand A\t\tSong One\nuser_2\t2009-05-03T15:52:00Z\t\tBand B\t\tSong Two\n";
  const column = ["user=1", "played_at=2", "artist=4", "title=6"];

  it("is refused with the way to read it", async () => {
    await expect(ingestFiles({ listens })).rejects.toThrow(/has no header, name each column by its number/);
  });

  it("is read by column numbers, which leave files that have a header alone", async () => {
    const counts = await ingestFiles(
      { listens, artists: "genres,rank,country,notes,artist\nrock,1,US,none,Band A" },
      { column },
    );
    expect(listensOf(counts)).toEqual(["user_1 band-a/song-one 1", "user_2 band-b/song-two 1"]);
    expect(membersOf(counts, "Genre", "rock")).toEqual(["Band A"]);
  });

  it("keeps a first row that holds those numbers, or a word for a header", async () => {
    const options = { column: ["user=1", "artist_id=2"] };
    expect(listensOf(await ingestFiles({ listens: "1,2\n1,band\n" }, options))).toEqual([
      "1 2 1",
      "1 band 1",
    ]);
  });
});

it.each([
  ["beside named ones", CSV.replace("station", "outlet"), ["station=1"]],
  [
    "as pandas numbers them",
    CSV.replace(/.*/, "0,1,2,3"),
    ["station=0", "artist=1", "title=2", "played_at=3"],
  ],
])("takes a numbered column under a header, %s", async (_, spins, column) => {
  const counts = await ingestFiles({ spins }, { column });
  expect(countsOf(counts)).toEqual(COUNTS);
  expect(counts.report.totals.read).toBe(5);
});

it.each([
  "[]",
  "{}",
  "null",
  "[[]]",
  '{"count":0,"next":null,"results":[]}',
  '[{"track":[],"@attr":{"page":"9"}}]',
])("passes over the empty page %s, and says so", async (page) => {
  const counts = await ingestFiles({ spins: { "a.json": JSON.stringify(OBJECTS), "b.json": page } });
  expect(countsOf(counts)).toEqual(COUNTS);
  expect(counts.report.notes.join()).toMatch(/b\.json is empty/);
});

it("reads a wrapper whose list is larger than a record may be, and the listener that it names", async () => {
  const plays = Array.from({ length: 25_000 }, (_, at) => ({
    artist: "Low",
    ts: 1_700_000_000 + at * 600,
    note: "x".repeat(900),
  }));
  const listens = { "a.json": JSON.stringify({ errors: [], data: { plays, user: "ana" } }) };
  expect(listensOf(await ingestFiles({ listens }))).toEqual(["ana low 25000"]);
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
      image: ["small", "large"].map((size) => ({ size, "#text": `https://example.com/${size}.png` })),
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
    expect(entityOf(counts, "Track", "low/words")).toMatchObject({
      isrc: "USAB19400001",
      artworkUrl: "https://example.com/large.png",
    });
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
