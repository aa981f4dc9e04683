import { describe, expect, it } from "vitest";
import type { Correction } from "../../src/core/counts.js";
import { entityOf, ingestFiles, membersOf, namesOf, spinsOf } from "./harness.js";

describe("artists", () => {
  it("are one across spellings, shown by the most common", async () => {
    const counts = await ingestFiles({
      spins: spinsOf(
        ["STRAIT, GEORGE", "Troubadour"],
        ["STRAIT, GEORGE", "Troubadour"],
        ["George Strait", "Troubadour (08)"],
        ["JUDDS, THE", "Why Not Me"],
        ["The Judds", "Why Not Me"],
        ["The Judds", "Why Not Me - 2011 Remaster"],
        ["Judds", "WHY NOT ME"],
      ),
    });
    expect(namesOf(counts, "Artist")).toEqual(["George Strait", "The Judds"]);
    expect(namesOf(counts, "Track")).toEqual(["Troubadour", "Why Not Me"]);
    expect(entityOf(counts, "Artist", "judds")).toMatchObject({ plays: 4, aliases: ["JUDDS, THE", "Judds"] });
    expect(counts.report.mergeCount).toBe(4);
  });

  it("are turned round where that is the file's convention", async () => {
    const counts = await ingestFiles({
      spins: spinsOf(
        ["LYNCH, DUSTIN/PORTER, MACKENZIE", "A"],
        ["WILLIAMS, HANK JR", "B"],
        ["TYLER, THE CREATOR", "C"],
      ),
    });
    expect(namesOf(counts, "Artist")).toEqual([
      "DUSTIN LYNCH",
      "HANK WILLIAMS JR",
      "MACKENZIE PORTER",
      "TYLER, THE CREATOR",
    ]);
  });

  it("are split or kept whole by the evidence", async () => {
    const whole = [
      "AC/DC",
      "Little Feat",
      "Brooks & Dunn",
      "Earth, Wind & Fire",
      "Tyler, The Creator",
      "!!!",
      "311",
      "坂本龍一",
      "Lil Nas X",
      "Queen",
      "David Bowie",
      "Drake",
      "Tom Petty",
      "Tom Petty & The Heartbreakers",
      "Hank Williams",
      "Hank Williams, Jr.",
    ];
    const joint = {
      "Little Feat feat. Bonnie Raitt": ["Little Feat", "Bonnie Raitt"],
      "AC/DC f/Steven Tyler": ["AC/DC", "Steven Tyler"],
      "Reba McEntire/Brooks & Dunn": ["Reba McEntire", "Brooks & Dunn"],
      "Lil Nas X/Jack Harlow": ["Lil Nas X", "Jack Harlow"],
      "Drake x Future": ["Drake", "Future"],
      "Queen & David Bowie": ["Queen", "David Bowie"],
      "Tyler, The Creator & Drake": ["Tyler, The Creator", "Drake"],
      "Tom Petty/Heartbreakers": ["Tom Petty & The Heartbreakers"],
    };
    const expected = [...whole.map((name) => [name, [name]] as const), ...Object.entries(joint)];
    const counts = await ingestFiles({
      spins: spinsOf(...expected.map(([credit], at): [string, string] => [credit, `Song ${at}`])),
    });
    const credited = expected.map(
      (_, at) =>
        entityOf(counts, "Track", counts.entities.keys[counts.entities.names.indexOf(`Song ${at}`)])?.artists,
    );
    expect(credited).toEqual(expected.map(([, artists]) => artists));
  });

  it("stay whole where the catalogue lists them, and apart where their ids differ", async () => {
    const counts = await ingestFiles({
      spins: spinsOf(["Daryl Hall/John Oates", "Maneater"]),
      artists: "artist_id,artist\n1,Daryl Hall & John Oates\n2,Nirvana\n3,Nirvana",
    });
    expect(namesOf(counts, "Artist")).toEqual(["Daryl Hall & John Oates", "Nirvana", "Nirvana"]);
    expect(entityOf(counts, "Artist", "1")?.plays).toBe(1);
  });
});

it("keeps versions as tracks of one song, and credits the guests of a title", async () => {
  const counts = await ingestFiles({
    spins: spinsOf(
      ["Eminem", "Stan (feat. Dido)"],
      ["Dido ft. Eminem", "Stan"],
      ["Eminem", "Stan (Live)"],
      ["Eminem", "Mosh"],
    ),
  });
  const [studio, live, other] = ["stan", "stan-live", "mosh"].map((title) =>
    entityOf(counts, "Track", `eminem/${title}`)!,
  );
  expect([studio.plays, studio.artists.toSorted()]).toEqual([2, ["Dido", "Eminem"]]);
  expect(live.song).toBe(studio.song);
  expect(other.song).toBe(other.index);
});

describe("a key once issued", () => {
  const spins = spinsOf(
    ["Prince", "Kiss"],
    ["Prince", "Kiss"],
    ["PRINCE", "Cream"],
    ["The Artist", "Kiss"],
    ["The Artist", "Gold"],
  );
  const artist = (key: string) => ({ kind: "Artist", key }) as const;

  it("follows ids that arrive later, and their loss", async () => {
    const first = await ingestFiles({ spins });
    const catalogues = {
      artists: "artist_id,artist\na1,Prince",
      tracks: "track_id,artist,title\nt1,Prince,Kiss",
    };
    const second = await ingestFiles({ spins, ...catalogues }, { registry: first.registry });
    expect(entityOf(second, "Artist", "prince")?.key).toBe("a1");
    expect(entityOf(second, "Track", "prince/kiss")?.key).toBe("t1");
    const third = await ingestFiles({ spins }, { registry: second.registry });
    expect(entityOf(third, "Artist", "a1")?.key).toBe("prince");
    expect(entityOf(third, "Track", "t1")?.key).toBe("prince/kiss");
  });

  it("needs no redirect for tracks that had ids from the start", async () => {
    const files = {
      listens: "user,artist,title\nu,Prince,Kiss",
      tracks: "track_id,artist,title\nt1,Prince,Kiss",
    };
    const { registry } = await ingestFiles(files, { registry: (await ingestFiles(files)).registry });
    expect(registry.size).toBe(0);
  });

  it("follows a credit that later data splits, and then joins again", async () => {
    const first = await ingestFiles({ spins: spinsOf(["Seals/Crofts", "Hummingbird"]) });
    const second = await ingestFiles(
      { spins: spinsOf(["Seals/Crofts", "Hummingbird"], ["Seals", "Solo"]) },
      { registry: first.registry },
    );
    expect(entityOf(second, "Artist", "seals-crofts")?.key).toBe("seals");
    expect(entityOf(second, "Track", "seals-crofts/hummingbird")?.artists).toEqual(["Seals", "Crofts"]);
    const third = await ingestFiles(
      { spins: spinsOf(["Seals/Crofts", "Hummingbird"]) },
      { registry: second.registry },
    );
    expect(entityOf(third, "Artist", "crofts")?.key).toBe("seals-crofts");
    expect(entityOf(third, "Track", "seals/hummingbird")?.key).toBe("seals-crofts/hummingbird");
  });

  it("follows an editor's merge, with the tracks, and its undoing", async () => {
    const corrections: Correction[] = [{ type: "merge", entity: artist("artist"), into: artist("prince") }];
    const first = await ingestFiles({ spins });
    const merged = await ingestFiles({ spins }, { registry: first.registry, corrections });
    expect(entityOf(merged, "Artist", "artist")).toMatchObject({ name: "Prince", plays: 5 });
    expect(entityOf(merged, "Track", "artist/kiss")).toMatchObject({ key: "prince/kiss", plays: 3 });
    const again = await ingestFiles({ spins }, { registry: merged.registry, corrections });
    expect(again.registry).toEqual(merged.registry);
    const undone = await ingestFiles({ spins }, { registry: again.registry });
    expect(undone.entities).toEqual(first.entities);
    expect(entityOf(undone, "Artist", "artist")?.name).toBe("The Artist");
    expect(entityOf(undone, "Track", "prince/gold")?.key).toBe("artist/gold");
  });

  it("follows a split of a merged duplicate's spelling, with the tracks", async () => {
    const logs = spinsOf(
      ["Möth", "Both"],
      ["Möth", "Umlaut"],
      ["Moth", "Both"],
      ["Moth", "Lamp"],
      ["Moth", "Wing"],
      ["Willow", "Leaf"],
    );
    const corrections: Correction[] = [
      { type: "merge", entity: artist("moth"), into: artist("willow") },
      { type: "split", entity: artist("willow"), alias: "Möth" },
    ];
    const { registry } = await ingestFiles({ spins: logs });
    const split = await ingestFiles({ spins: logs }, { registry, corrections });
    expect(entityOf(split, "Track", "moth/umlaut")?.artists).toEqual(["Möth"]);
    expect(entityOf(split, "Track", "moth/both")?.artists).toEqual(["Willow"]);
  });

  it("keeps the survivor's genre, though the catalogue lists the duplicate first", async () => {
    const corrections: Correction[] = [{ type: "merge", entity: artist("artist"), into: artist("prince") }];
    const artists = "artist,genre\nThe Artist,pop\nPrince,funk";
    expect(membersOf(await ingestFiles({ spins, artists }, { corrections }), "Genre", "funk")).toEqual([
      "Prince",
    ]);
  });

  it("gives a survivor with no genre that of the duplicate that was merged first", async () => {
    const corrections = ["low", "artist"].map((key): Correction => ({
      type: "merge",
      entity: artist(key),
      into: artist("prince"),
    }));
    const artists = "artist,genre\nThe Artist,pop\nLow,slowcore";
    expect(namesOf(await ingestFiles({ spins, artists }, { corrections }), "Genre")).toEqual(["slowcore"]);
  });

  it.each([
    ["The Artist,pop", "skiffle"],
    ["The Artist,pop\nPrince,funk", "funk"],
  ])("takes a duplicate's corrected genre only for a survivor with none: %j", async (rows, genre) => {
    const corrections: Correction[] = [
      { type: "genre", artistKey: "artist", genreKey: "skiffle", genreName: "skiffle" },
      { type: "merge", entity: artist("artist"), into: artist("prince") },
    ];
    expect(
      namesOf(await ingestFiles({ spins, artists: `artist,genre\n${rows}` }, { corrections }), "Genre"),
    ).toEqual([genre]);
  });

  it("follows an editor's split, and its undoing", async () => {
    const corrections: Correction[] = [{ type: "split", entity: artist("prince"), alias: "PRINCE" }];
    const split = await ingestFiles(
      { spins },
      { registry: (await ingestFiles({ spins })).registry, corrections },
    );
    const cream = entityOf(split, "Track", "prince/cream")!;
    expect(cream.artists).toEqual(["PRINCE"]);
    expect(entityOf(split, "Artist", "prince")?.plays).toBe(2);
    const undone = await ingestFiles({ spins }, { registry: split.registry });
    expect(entityOf(undone, "Artist", cream.key.split("/")[0])?.key).toBe("prince");
    expect(entityOf(undone, "Track", cream.key)?.key).toBe("prince/cream");
  });
});

it("applies corrections of tracks, genres and performers, and passes over absent keys", async () => {
  const track = (key: string) => ({ kind: "Track", key }) as const;
  const counts = await ingestFiles(
    {
      spins: spinsOf(["Low", "Words"], ["Low", "Wrods"], ["Low", "Words (94)"], ["Sade", "Jezebel"]),
      artists: "artist,genre\nLow,rock\nSade,soul",
    },
    {
      corrections: [
        { type: "merge", entity: track("low/wrods"), into: track("low/words") },
        { type: "split", entity: track("low/words"), alias: "Words (94)" },
        { type: "merge", entity: track("nobody/nothing"), into: track("low/words") },
        { type: "genre", artistKey: "low", genreKey: "slowcore", genreName: "Slowcore" },
        { type: "performers", trackKey: "sade/jezebel", artistKeys: ["low", "sade"] },
      ],
    },
  );
  expect(namesOf(counts, "Track")).toEqual(["Words", "Words (94)", "Jezebel"]);
  expect(entityOf(counts, "Track", "low/wrods")).toMatchObject({ key: "low/words", plays: 2 });
  expect(namesOf(counts, "Genre")).toEqual(["Slowcore", "soul"]);
  expect(membersOf(counts, "Genre", "slowcore")).toEqual(["Low"]);
  expect(entityOf(counts, "Track", "sade/jezebel")?.artists).toEqual(["Low", "Sade"]);
});
