import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { cleanText } from "../../src/text/names.js";
import {
  readCount,
  readDecimal,
  readDuration,
  readFlag,
  readImage,
  readList,
} from "../../src/text/values.js";

const RUNS = { numRuns: 1000, seed: 1 };
const PIECES = [
  "a",
  "é",
  "1",
  "0",
  " ",
  ",",
  ".",
  ";",
  ":",
  "e",
  "[",
  "]",
  "{",
  "}",
  '"',
  "'",
  "\\",
  '{"name":',
];
const awkward = fc.string({ unit: fc.constantFrom(...PIECES), maxLength: 20 });
const distinct = (items: string[]) => [...new Set(items.map(cleanText).filter(Boolean))];

describe("lists", () => {
  it.each([
    ["[rock, 80's, r&b]", ["rock", "80's", "r&b"]],
    ["['rock' 'pop']", ["rock", "pop"]],
    ['{rock,"hip hop"}', ["rock", "hip hop"]],
    ['["rock", null]', ["rock"]],
    ["[{'name': \"rock 'n' roll\", 'count': 3}, {'name': 'pop'}]", ["rock 'n' roll", "pop"]],
    ['[{"label":{"name":"EMI"},"name":"Queen"}]', ["Queen"]],
  ])("reads %s", (text, items) => expect(readList(text)).toEqual(items));

  it("reads back any JSON list of names, or of objects that have one", () => {
    fc.assert(
      fc.property(fc.array(awkward), (names) => {
        expect(readList(JSON.stringify(names))).toEqual(distinct(names));
        expect(readList(JSON.stringify(names.map((name, id) => ({ id, name }))))).toEqual(distinct(names));
      }),
      RUNS,
    );
  });

  it("gives clean, distinct items for any text", () => {
    fc.assert(
      fc.property(awkward, (text) => {
        for (const items of [text, `[${text}]`].map(readList)) expect(items).toEqual(distinct(items));
      }),
      RUNS,
    );
  });
});

it.each([
  ["https://a/1.png", "https://a/1.png"],
  [
    '[{"size":"small","#text":"https://a/s"},{"size":"large","#text":"https://a/l"},{"#text":""}]',
    "https://a/l",
  ],
  ["[{'url': 'https://a/l', 'width': 640}, {'url': 'https://a/s', 'width': 64}]", "https://a/l"],
  ['[{"size":"small","#text":""}]', ""],
])("finds the image in %s", (text, url) => expect(readImage(text)).toBe(url));

it("reads back any count as any locale groups it", () => {
  fc.assert(
    fc.property(fc.nat(), fc.constantFrom("en", "de", "fr", "de-CH", "ru"), (count, locale) => {
      expect(readCount(count.toLocaleString(locale))).toBe(count);
    }),
    RUNS,
  );
});

it("reads no text as a negative number", () => {
  fc.assert(
    fc.property(awkward, (text) => {
      for (const read of [readCount, readDecimal, readDuration]) expect(read(text) < 0).toBe(false);
    }),
    RUNS,
  );
});

// A parser that went back over its text would take minutes here, and run into the test's time limit.
it.each([...PIECES, "1,000", '"a,', "'a\\", '\\"', "{ "])("gets through a long cell of %j", (piece) => {
  const long = piece.repeat(300_000 / piece.length);
  for (const text of [`${long}x`, `[${long}]`, `[{"a":${long}]`]) {
    for (const read of [readCount, readDecimal, readDuration]) expect(read(text)).toBeNaN();
    expect(readFlag(text)).toBeUndefined();
    expect(readList(text).join("").length).toBeLessThanOrEqual(text.length);
    expect(readImage(text).length).toBeLessThanOrEqual(text.length);
  }
});
