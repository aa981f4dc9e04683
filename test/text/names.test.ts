import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { derivedKey, foldName, identityOf } from "../../src/text/names.js";
import { parseTitle } from "../../src/text/titles.js";
import { readCount, readDuration, readList } from "../../src/text/values.js";

describe("names", () => {
  it.each([
    ["Beyoncé", "BEYONCE"],
    ["Beyonce\u0301", " Beyoncé\u00a0"],
    ["The Beatles", "Beatles"],
    ["Florence + The Machine", "Florence and the Machine"],
    ["Guns N’ Roses", "Guns 'n' Roses"],
    ["MØ", "Mo"],
    ["Ke$ha", "Kesha"],
    ["Piso 21", "Piso21"],
    ["ＡＢＢＡ", "Abba"],
  ])("takes %s and %s for one", (a, b) => expect(identityOf(a)).toBe(identityOf(b)));

  it.each([
    ["!!!", "???"],
    ["311", "3"],
    ["Part 1.2", "Part 12"],
    ["Prelude in C#", "Prelude in C"],
    ["ガラス", "カラス"],
    ["Мой", "Мои"],
    ["The The", "The Band"],
  ])("keeps %s and %s apart", (a, b) => expect(identityOf(a)).not.toBe(identityOf(b)));

  it("folds every Unicode form and padding of a text alike", () => {
    fc.assert(
      fc.property(fc.string({ unit: "grapheme" }), (text) => {
        expect(foldName(` ${text.normalize("NFD")}\t`)).toBe(foldName(text.normalize("NFC")));
      }),
      { seed: 1 },
    );
  });

  it("derives readable keys", () => {
    expect(derivedKey("Artist", "The Rolling Stones")).toBe("rolling-stones");
    expect(derivedKey("Artist", "!!!")).toBe("!!!");
    expect(derivedKey("Track", "Float On (04)", "Modest Mouse")).toBe("modest-mouse/float-on");
  });
});

describe("titles", () => {
  it.each([
    ["Pretty Fly (For A White Guy) (98)", "Pretty Fly (For A White Guy)", "Pretty Fly (For A White Guy)"],
    ["Money - 2011 Remaster", "Money", "Money"],
    ["Money - Single Version; 2011 Remaster", "Money", "Money"],
    ["One (Live) [Remastered 2009]", "One (Live)", "One"],
    ["One - Radio Edit", "One - Radio Edit", "One"],
    ["Live Forever", "Live Forever", "Live Forever"],
    ["1979", "1979", "1979"],
    ["(98)", "(98)", "(98)"],
  ])("reads %s", (written, name, song) => expect(parseTitle(written)).toEqual({ name, song }));

  it("takes guests out of a title", () => {
    expect(parseTitle("Stan (feat. Dido) (Live)")).toEqual({
      name: "Stan (Live)",
      song: "Stan",
      guests: "Dido",
    });
  });
});

describe("values", () => {
  it("reads a count however its thousands are grouped", () => {
    const locales = fc.constantFrom("en-US", "de-DE", "fr-FR", "de-CH");
    fc.assert(
      fc.property(fc.nat(), locales, (count, locale) => readCount(count.toLocaleString(locale)) === count),
      { seed: 1 },
    );
  });

  it.each(["", "n/a", "-3", "about 12", "NaN"])("finds no count in %j", (text) =>
    expect(readCount(text)).toBeNaN(),
  );

  it.each(["['r&b', \"children's\"]", '["r\\u0026b","children\'s"]', "r&b; children's", "r&b,children's"])(
    "reads the list %s",
    (text) => expect(readList(text)).toEqual(["r&b", "children's"]),
  );

  it("reads durations", () => expect(["3:45", "0:03:45", "225"].map(readDuration)).toEqual([225, 225, 225]));
});
