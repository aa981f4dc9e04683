import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { TopK } from "../../src/math/top-k.js";
import { findByIsrc, findByName, search } from "../../src/graph/lookup.js";
import { mostPlayed } from "../../src/graph/most-played.js";
import { Vocabulary } from "../../src/graph/words.js";
import { KINDS, type Kind } from "../../src/core/kinds.js";
import { addSingle } from "./amend.js";
import { makeGraph } from "./make-graph.js";

const { graph, index, amended } = makeGraph([
  { kind: "Format", key: "f-metal", name: "Metal", plays: 900 },
  { kind: "Artist", key: "metallica", name: "Metallica", plays: 5000 },
  { kind: "Artist", key: "beyonce", name: "Beyoncé", plays: 400, details: { aliases: ["KNOWLES, BEYONCE"] } },
  { kind: "Artist", key: "acdc", name: "AC/DC", plays: 300 },
  { kind: "Artist", key: "chk", name: "!!!", plays: 5 },
  { kind: "Artist", key: "kino", name: "Кино", plays: 5 },
  { kind: "Artist", key: "nirvana-uk", name: "Nirvana", plays: 2 },
  { kind: "Artist", key: "nirvana-us", name: "NIRVANA", plays: 800 },
  { kind: "Artist", key: "mamas", name: "The Mamas & the Papas", plays: 50 },
  { kind: "Artist", key: "u2", name: "U2", plays: 700 },
  { kind: "Artist", key: "live", name: "Live", plays: 3 },
  { kind: "Artist", key: "plus-live", name: "+LIVE+", plays: 90 },
  {
    kind: "Track",
    key: "one-metallica",
    name: "One",
    by: ["metallica"],
    plays: 60,
    details: { isrc: "USEE10001992" },
  },
  { kind: "Track", key: "one-u2", name: "One", by: ["u2"], plays: 80 },
  { kind: "Track", key: "dont-tread", name: "Don’t Tread on Me", by: ["metallica"], plays: 10 },
]);

function found(text: string, kinds: readonly Kind[] = KINDS, searched = graph): string[] {
  return search(searched, text, { kinds, limit: 10 }).map(({ entity }) => searched.key(entity));
}

describe("artists whose names are nearly alike", () => {
  const names = ["Robin S.", "The Robins", "will.i.am", "William", "44", "+44", "Big & Rich", "Big Rich"];
  const near = makeGraph(
    names.map((name, at) => ({ kind: "Artist", key: `a${at}`, name, plays: 1000 - at })),
  ).graph;

  it.each([
    ...names.map((name) => [name, name]),
    ["robins", "The Robins"],
    ["Robin S", "Robin S."],
    ["big and rich", "Big & Rich"],
  ])("are told apart by %s", (typed, name) => {
    const [first] = search(near, typed, { kinds: KINDS, limit: 2 });
    expect([findByName(near, "Artist", typed)!, first.entity].map((entity) => near.name(entity))).toEqual([
      name,
      name,
    ]);
  });
});

describe("lookup by name", () => {
  it.each([
    ["  BEYONCE ", "beyonce"],
    ["Beyonce\u0301", "beyonce"],
    ["knowles, beyonce", "beyonce"],
    ["nirvana", "nirvana-us"],
    ["ac-dc", "acdc"],
    ["ACDC", "acdc"],
    ["The Mamas n' Papas", "mamas"],
    ["!!!", "chk"],
    ["КИНО", "kino"],
    ["Live", "live"],
    ["Mamas and the Papas", "mamas"],
  ])("finds %j", (name, key) => expect(findByName(graph, "Artist", name)).toBe(index(key)));

  it.each(["Metall", "Metalica", "One", "", "???"])("does not guess at %j", (name) => {
    expect(findByName(graph, "Artist", name)).toBeUndefined();
  });

  it("finds an ISRC however it is written", () => {
    expect(findByIsrc(graph, "us-ee1-00-01992")).toBe(index("one-metallica"));
    expect(findByIsrc(graph, "GBAAA0000001")).toBeUndefined();
  });
});

describe("search", () => {
  it.each([
    ["met", "metallica"],
    ["metal", "f-metal"],
    ["metalica", "metallica"],
    ["mteallica", "metallica"],
    ["netallica", "metallica"],
    ["acdc", "acdc"],
    ["dont tread", "dont-tread"],
    ["one", "one-u2"],
    ["metallica one", "one-metallica"],
    ["one metalica", "one-metallica"],
  ])("puts the right entity first for %j", (text, key) => expect(found(text)[0]).toBe(key));

  it("lists namesakes apart, each once, and keeps to the kinds asked for", () => {
    expect(found("nirvana")).toEqual(["nirvana-us", "nirvana-uk"]);
    expect(found("beyonce")).toEqual(["beyonce"]);
    expect(found("metal", ["Track"])).toEqual(["one-metallica", "dont-tread"]);
  });

  it("follows renames, merges and new entities", () => {
    const edited = amended((editor) => {
      editor.merge(index("plus-live"), index("live"));
      editor.rename(index("chk"), "Chk Chk Chk");
      addSingle(editor, "Brand New", index("u2"));
    });
    expect(found("chk", KINDS, edited)).toEqual(["chk"]);
    expect(found("live", KINDS, edited)).toEqual(["live"]);
    expect(found("u2 brand", KINDS, edited)).toEqual(["new"]);
  });

  it("searches a build of several shards as one", () => {
    const songs = Array.from({ length: 40_000 }, (_, at) => ({
      kind: "Track" as const,
      key: `t${at}`,
      name: `Song ${at}`,
      plays: at % 20_000,
    }));
    const big = makeGraph(songs).graph;
    expect(found("song", KINDS, big).slice(0, 2)).toEqual(["t19999", "t39999"]);
    expect(findByName(big, "Track", "song 9999")).toBe(big.find({ kind: "Track", key: "t9999" }));
  });

  it("finds nothing for a blank text", () => expect(found(" ")).toEqual([]));

  it("refuses a text that is too long", () => {
    expect(() => found("a".repeat(2000))).toThrow(/characters/);
  });

  it("allows exactly one typo in a word's beginning", () => {
    const word = fc.string({ unit: fc.constantFrom("a", "b", "c"), minLength: 1, maxLength: 6 });
    const withinOne = (a: string, b: string): boolean => {
      if (a !== "" && a[0] === b[0]) return withinOne(a.slice(1), b.slice(1));
      const swapped = a[0] === b[1] && a[1] === b[0] && a.slice(2) === b.slice(2);
      return swapped || a.slice(1) === b.slice(1) || a.slice(1) === b || a === b.slice(1);
    };
    const property = fc.property(fc.uniqueArray(word, { maxLength: 30 }), word, (words, typed) => {
      const vocabulary = new Vocabulary(words.sort());
      const near = new Set(
        vocabulary.beginningNearly(typed).flatMap(({ start, end }) => words.slice(start, end)),
      );
      const beginnings = (text: string) =>
        Array.from({ length: text.length + 1 }, (_, end) => text.slice(0, end));
      expect([...near].sort()).toEqual(
        words.filter((each) => beginnings(each).some((head) => withinOne(head, typed))),
      );
    });
    fc.assert(property, { seed: 1, numRuns: 300 });
  });
});

describe("leaders", () => {
  it("equal a full sort of each entity's best score", () => {
    const offers = fc.array(fc.tuple(fc.nat(12), fc.nat(5)), { maxLength: 60 });
    const property = fc.property(offers, fc.integer({ min: 1, max: 8 }), (pairs, limit) => {
      const leaders = new TopK(limit);
      for (const [entity, score] of pairs) leaders.raise(entity, score);
      const best = [...new Map(pairs.toSorted((a, b) => a[1] - b[1]))].map(([entity, score]) => ({
        entity,
        score,
      }));
      expect(leaders.best()).toEqual(
        best.sort((a, b) => b.score - a.score || a.entity - b.entity).slice(0, limit),
      );
    });
    fc.assert(property, { seed: 1, numRuns: 300 });
  });

  it("list the most played from a cursor on, through ties, without the blocked", () => {
    const edited = amended((editor) => editor.block(index("live"), null));
    const page = mostPlayed(edited, "Artist", { limit: 5, after: { value: 5, entity: index("chk") } });
    expect(page.map(({ entity }) => graph.key(entity))).toEqual(["kino", "nirvana-uk"]);
  });
});
