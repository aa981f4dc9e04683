import { describe, expect, it } from "vitest";
import { reportText } from "../../src/ingest/report-text.js";
import { countsOf, entityOf, ingestFiles, listensOf, membersOf, namesOf } from "./harness.js";

const SPINS = "station,artist,title,played_at\n";
const lines = (...rows: string[]) => rows.join("\n");

describe("spins", () => {
  const spins =
    SPINS +
    lines(
      "A,Low,Words,2023-01-01 09:00",
      "A,Low,Fear,2023-01-02 09:00",
      "A,Low,Words,2024-01-01 00:00",
      "A,Low,Words,2024-01-01 15:00",
      "A,Low,Lazy,2024-01-05 10:00",
      "A,Low,Words,2024-01-14 10:00",
    );

  it("exposes a track on the station's logged days from its first spin", async () => {
    const counts = await ingestFiles({ spins }, { lookbackDays: 14 });
    expect(counts.window).toEqual({ from: "2024-01-01", to: "2024-01-14" });
    expect(countsOf(counts)).toEqual(["A low/lazy 1/2", "A low/words 3/3"]);
    expect(Object.values(counts.weekly).map((column) => [...column])).toEqual([
      [0, 1, 3],
      [0, 0, 1],
      [1, 2, 1],
    ]);
    expect([...counts.entities.plays]).toEqual([4, 4, 1, 3]);
    expect([...counts.sourceFiles]).toEqual([[0, [0]]]);
    expect([...counts.outsideWindow]).toEqual([
      [
        "Station:A",
        { trackKeys: ["low/fear"], trackNames: ["Fear"], plays: [1], lastPlayed: ["2023-01-02"] },
      ],
    ]);
  });

  it("ends the window at --as-of", async () => {
    const counts = await ingestFiles({ spins }, { asOf: "2023-01-01" });
    expect(countsOf(counts)).toEqual(["A low/words 1/1"]);
    expect(namesOf(counts, "Track")).toEqual(["Words"]);
  });

  it("counts a timed play once across copies, overlaps and spellings", async () => {
    const overlap =
      SPINS +
      lines("A,LOW,Words (94),2024-01-01T00:00:00Z", "A,Low,Lazy,1704448800", "A,Low,Lazy,1704448800");
    const counts = await ingestFiles({ spins: { "a.csv": spins, "b.csv": spins, "c.csv": overlap } });
    expect(countsOf(counts)).toEqual(["A low/lazy 1/2", "A low/words 3/3"]);
    expect(counts.report.totals).toEqual({ read: 15, used: 4, duplicate: 9, outsideWindow: 2, rejected: 0 });
  });

  it("takes rows with a date alone as separate plays, but not twice from two files", async () => {
    const day = (plays: number) => SPINS + "A,Low,Words,2024-01-01\n".repeat(plays);
    expect(countsOf(await ingestFiles({ spins: { "a.csv": day(2), "b.csv": day(3) } }))).toEqual([
      "A low/words 3/1",
    ]);
  });

  it("adds the days of different periods, but not of two spellings or of a copy", async () => {
    const header = "station,artist,title,spins,days\n";
    const january = header + lines("A,Low,Words,10,31", "A,Low,Words - Remastered,2,31");
    const counts = await ingestFiles({
      spins: {
        "1.csv": january,
        "1 copy.csv": january.replaceAll(",", ";"),
        "2.csv": `${header}A,Low,Words,"1,200",28`,
      },
    });
    expect(countsOf(counts)).toEqual(["A low/words 1212/59"]);
    expect(counts.window).toBeNull();
  });

  it("says plainly which files fall outside the window", async () => {
    const { report } = await ingestFiles({
      spins: { "new.csv": spins, "old.csv": `${SPINS}B,Low,Words,2022-01-01` },
    });
    expect(reportText(report)).toMatch(/1 file falls wholly outside the window.*old\.csv.*--lookback-days/);
  });

  it("shows a station's latest name, and prefers the catalogue's format", async () => {
    const counts = await ingestFiles({
      spins: lines(
        "channelId,channelName,channelGenreName,artist,title,playedAt",
        "9,Old Name,Pop,Low,Words,2024-01-01",
        "9,New Name,Rock,Low,Words,2024-01-02",
        "10,Ten,Rock,Low,Words,2024-01-02",
      ),
      stations: "station,format\n10,Jazz",
    });
    expect(namesOf(counts, "Format")).toEqual(["Jazz", "Rock"]);
    expect(membersOf(counts, "Format", "rock")).toEqual(["New Name"]);
    expect(membersOf(counts, "Format", "jazz")).toEqual(["Ten"]);
  });
});

it("counts artist stations from totals and from single plays", async () => {
  const counts = await ingestFiles({
    artistStations: {
      "a.csv": "seed_artist,artist,title,starts,completions\nSade,Low,Words,10,7",
      "b.csv": lines(
        "seed_artist,artist,title,completed,user,played_at",
        "Sade,Low,Words,yes,u1,2024-01-01 10:00",
        "Sade,Low,Words,TRUE,u2,2024-01-01 10:00",
        "Sade,Low,Words,TRUE,u2,2024-01-01 10:00",
        "Sade,Low,Words,0,u3,2024-01-01 10:00",
      ),
    },
  });
  expect(countsOf(counts)).toEqual(["sade low/words 9/13"]);
});

it("gives untitled listens to each artist of a credit", async () => {
  const counts = await ingestFiles({
    listens: "user,artist,plays\nu2,Eminem feat. Dido,3\nu1,Dido,1\nu1,DIDO,2",
  });
  expect(listensOf(counts)).toEqual(["u1 dido 3", "u2 dido 3", "u2 eminem 3"]);
  expect(counts.report.totals).toMatchObject({ read: 3, used: 3 });
});

describe("catalogues", () => {
  it("name the ids of a log and fill the track card", async () => {
    const counts = await ingestFiles({
      listens: "user_id,item_id\nu1,007",
      tracks: lines(
        "track_id,artist,title,genre,explicit,markets,available_from,duration,label",
        '007,Low,Words,"slowcore, indie",no,"us,gb",31/01/2024,5:45,Vernon Yard',
        "8,Low,Fear,slowcore,,,01/02/2024,,",
      ),
    });
    expect(entityOf(counts, "Track", "007")).toMatchObject({
      name: "Words",
      artists: ["Low"],
      plays: 1,
      explicit: false,
      markets: ["US", "GB"],
      availableFrom: "2024-01-31",
      durationSeconds: 345,
      attributes: { label: "Vernon Yard" },
    });
    expect(entityOf(counts, "Track", "8")).toMatchObject({ plays: 0, availableFrom: "2024-02-01" });
    expect(membersOf(counts, "Genre", "slowcore")).toEqual(["Low"]);
  });

  it("choose the most typical genre of an alphabetical list", async () => {
    const counts = await ingestFiles({
      artists: lines(
        "artists,genres",
        `Metallica,"['hard rock', 'metal', 'speed metal', 'thrash metal']"`,
        `Tool,"['art rock', 'metal']"`,
        "44,[]",
      ),
    });
    expect(membersOf(counts, "Genre", "metal")).toEqual(["Metallica", "Tool"]);
    expect(namesOf(counts, "Artist")).toContain("44");
  });
});
