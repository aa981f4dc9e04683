import { fileURLToPath } from "node:url";
import { describe, expect, it } from "vitest";
import type { Counts } from "../../src/core/counts.js";
import { entityOf, ingestFiles, ingestPaths, namesOf, spinsOf } from "./harness.js";

type Play = [artist: string, title: string];

const fixture = (name: string) => [fileURLToPath(new URL(`fixtures/names/${name}.csv`, import.meta.url))];
const spun = (...plays: Play[]) => ingestFiles({ spins: spinsOf(...plays) });
const times = (count: number, play: Play) => Array.from({ length: count }, () => play);

/** Each track as `title, artists, plays`, in order of key. */
function tracksOf(counts: Counts) {
  return counts.entities.keys.flatMap((key) => {
    const track = entityOf(counts, "Track", key);
    return track ? `${track.name}, ${track.artists.join(" + ")}, ${track.plays}` : [];
  });
}

describe("names that are nearly alike", () => {
  const pairs = [
    ["The Robins", "Robin S."],
    ["Big & Rich", "Big Rich"],
    ["Ke$ha", "Kesha"],
    ["fun.", "Fun"],
    ["Night Hawk", "Nighthawk"],
    ["Mỹ Tâm", "My Tam"],
    ["Lê Hạ", "Lệ Hà"],
  ];
  const artistCount = (counts: Counts) => namesOf(counts, "Artist").length;

  it("stay apart when they share nothing", async () => {
    expect(artistCount(await ingestPaths({ spins: fixture("spins-different-artists") }))).toBe(16);
    expect(artistCount(await spun(...pairs.flat().map((name, at): Play => [name, `Song ${at}`])))).toBe(14);
  });

  it("stay apart when they share only what anyone may have", async () => {
    const listens =
      "user,artist,title,album\nu,Big & Rich,Intro,Greatest Hits\nu,Big Rich,Intro,Greatest Hits";
    expect(artistCount(await ingestFiles({ listens }))).toBe(2);
  });

  it.each([
    ["title", (pair: number) => `Song ${pair},,`],
    ["album", (pair: number, at: number) => `Song ${pair}-${at},Album ${pair},`],
    ["ISRC", (pair: number, at: number) => `Song ${pair}-${at},,USAAA240000${pair}`],
  ])("are one when they share a %s", async (_, cells) => {
    const rows = pairs.flatMap((names, pair) => names.map((name, at) => `u,${name},${cells(pair, at)}`));
    const listens = ["user,artist,title,album,isrc", ...rows].join("\n");
    expect(artistCount(await ingestFiles({ listens }))).toBe(pairs.length);
  });

  it("are one without evidence across case, accents, hyphens and punctuation between words", async () => {
    const names = [
      "Beyoncé",
      "BEYONCE",
      "Jay-Z",
      "Jay Z",
      "J. J. Cale",
      "JJ Cale",
      "Sly & The Stone",
      "Sly and Stone",
    ];
    expect(artistCount(await spun(...names.map((name, at): Play => [name, `Song ${at}`])))).toBe(4);
  });

  it("take the catalogue's word and its spelling", async () => {
    const counts = await ingestFiles({
      spins: spinsOf(
        ["ACDC", "Jailbreak"],
        ["Leadbelly", "Irene"],
        ["The Robins", "Riot"],
        ...times(3, ["Who", "Bargain"]),
      ),
      artists: "artist,genre\nAC/DC,rock\nLead Belly,blues\nRobin S.,house\nThe Who,rock",
    });
    expect(namesOf(counts, "Artist")).toEqual(["AC/DC", "Lead Belly", "Robin S.", "The Robins", "The Who"]);
  });

  it("include a rare misspelling only if it has a title of the common name", async () => {
    const songs = (artist: string) =>
      ["Red", "Blue", "Green"].map((title): Play => [artist, `${title} ${artist}`]);
    const counts = await spun(
      ...["Marianne Faithfull", "Carla Thomas", "Hank Snow Jr"].flatMap(songs),
      ["Marianne Faithful", "Red Marianne Faithfull"],
      ["Carl Thomas", "Red Carla Thomas"],
      ["Hank Snow Sr", "Red Hank Snow Jr"],
    );
    expect(namesOf(counts, "Artist")).toEqual([
      "Carl Thomas",
      "Carla Thomas",
      "Hank Snow Jr",
      "Hank Snow Sr",
      "Marianne Faithfull",
    ]);
  });

  it.each([
    ["will.i.am", "William"],
    ["William", "will.i.am"],
  ])("leave %s its key when %s arrives with more titles", async (first, later) => {
    const old: Play[] = [[first, "Scream"]];
    const spins = spinsOf(...old, [later, "Penelope"], [later, "Ulysses"]);
    const second = await ingestFiles({ spins }, { registry: (await spun(...old)).registry });
    const third = await ingestFiles({ spins }, { registry: second.registry });
    expect(entityOf(second, "Artist", "william")?.name).toBe(first);
    expect(third.entities).toEqual(second.entities);
  });
});

describe("one song", () => {
  it("is one track in any order of its credits", async () => {
    expect(tracksOf(await ingestPaths({ spins: fixture("spins-credit-order") }))).toEqual([
      "Duet, Ada Lane + Ben Moss, 5",
      "Solo, Ben Moss, 2",
    ]);
  });

  it("is one track with guests who appear nowhere else", async () => {
    const counts = await ingestPaths({ spins: fixture("spins-unknown-guest") });
    expect(tracksOf(counts)).toEqual(["Duet, Ada Lane, 5", "Trio, Sevda, 5"]);
    expect(namesOf(counts, "Artist").filter((name) => /&|with/.test(name))).toEqual([]);
  });

  it.each([
    [["Iso & Norte", "Norte & Iso"]],
    [["Iso, Norte", "Norte and Iso"]],
    [["Iso/Norte", "Norte/Iso"]],
    [
      [
        "Iso & Norte",
        "Norte x Iso",
        "Iso feat. Norte",
        "Norte; Iso",
        "Iso\\Norte",
        "Norte (with Iso)",
        "Iso + Norte",
      ],
    ],
  ])("is one track when credited to %j", async (credits) => {
    const counts = await spun(...credits.map((credit): Play => [credit, "Duet"]));
    expect([namesOf(counts, "Artist"), namesOf(counts, "Track")]).toEqual([["Iso", "Norte"], ["Duet"]]);
  });

  it("is led by the artist that most plays put first", async () => {
    const counts = await spun(["Dido", "Stan"], ...times(9, ["Eminem feat. Dido", "Stan"]));
    expect(tracksOf(counts)).toEqual(["Stan, Eminem + Dido, 10"]);
  });

  it("is one track under a band and its leader, but not under a father and his son, or a cover", async () => {
    const counts = await spun(
      ...times(9, ["Tom Petty & The Heartbreakers", "Refugee"]),
      ["Tom Petty", "Refugee"],
      ["Melissa Etheridge", "Refugee"],
      ["Hank Williams", "Kaw-Liga"],
      ["Hank Williams, Jr.", "Kaw-Liga"],
    );
    expect(namesOf(counts, "Track")).toHaveLength(4);
    expect(tracksOf(counts)).toContain("Refugee, Tom Petty & The Heartbreakers, 10");
  });
});

describe("titles", () => {
  it("keep the numbers of a series", async () => {
    expect(namesOf(await ingestPaths({ spins: fixture("spins-different-titles") }), "Track")).toHaveLength(4);
    const counts = await spun(["Low", "Study (10)"], ["Low", "Study (11)"], ["Low", "Words (94)"]);
    expect(namesOf(counts, "Track")).toEqual(["Study (10)", "Study (11)", "Words"]);
  });

  it("lose years that disagree, in a log that gives years so", async () => {
    const others = Array.from({ length: 10 }, (_, at): Play => [`Band ${at}`, "Hit (85)"]);
    expect(
      entityOf(await spun(["Low", "Words (94)"], ["Low", "Words (95)"], ...others), "Track", "low/words")
        ?.plays,
    ).toBe(2);
  });

  it("keep the marks that make another word", async () => {
    const apart = ["Prelude in B", "Prelude in B♭", "Prelude in B♯", "Mưa", "Mùa", "Má", "Mà"];
    const counts = await spun(...[...apart, "Prelude in B-flat", "MƯA"].map((title): Play => ["Lan", title]));
    expect(namesOf(counts, "Track")).toHaveLength(apart.length);
  });
});

describe("an artist column", () => {
  it("keeps a band whole though other artists resemble its halves", async () => {
    expect(namesOf(await ingestPaths({ spins: fixture("spins-band-split") }), "Artist")).toEqual([
      "Air Waves",
      "The Angels",
      "Angels & Airwaves",
      "Axwell /\\ Ingrosso",
    ]);
  });

  it("may hold placeholders, however many", async () => {
    expect(namesOf(await ingestPaths({ spins: fixture("spins-placeholders") }), "Artist")).toEqual([
      "Band A",
    ]);
    const names = ["V.A.", "Varios Artistas", "<Unknown>", "VARIOUS ARTISTS", "Unknown Mortal Orchestra"];
    const listens = ["user,artist,title", ...names.map((name) => `u,${name},Song`)].join("\n");
    expect(namesOf(await ingestFiles({ listens }), "Artist")).toEqual(["Unknown Mortal Orchestra"]);
  });

  it("loses its labels", async () => {
    const labelled = [
      "Ada Lane - Live @ Sirius XM",
      "Ada Lane LIVE@SXM",
      "Ada Lane (Live at Leeds)",
      "Ada Lane LIVE",
    ];
    const counts = await spun(
      ...[...labelled, "Live", "2 Live Crew", "Slaughter"].map((name, at): Play => [name, `Song ${at}`]),
      ["Slaughter (Shrek)", "Song 6"],
      ["Slaughter (Canada)", "Strappado"],
    );
    expect(namesOf(counts, "Artist")).toEqual([
      "2 Live Crew",
      "Ada Lane",
      "Live",
      "Slaughter",
      "Slaughter (Canada)",
    ]);
  });

  it("holds no adverts in a listening log", async () => {
    const counts = await ingestPaths({ listens: fixture("real-artists") });
    expect(counts.report.files[0].used).toBe(6);
  });
});
