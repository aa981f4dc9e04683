import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { describe, expect, it } from "vitest";
import { readPairs } from "../../src/embedding/pairs-file.js";
import { readWord2vec, word2vecLines } from "../../src/embedding/word2vec-file.js";
import { randomPoints } from "../math/points.js";
import { scratchFolder } from "../support/cli.js";

function saved(content: string | Buffer, name = "file.txt"): string {
  const path = join(scratchFolder(), name);
  writeFileSync(path, content);
  return path;
}

describe("readPairs", () => {
  const CLEAN = "sea lion\tanimal\ncafé\tanimal\n";

  it.each<[string, string | Buffer, string?]>([
    ["plain text", CLEAN],
    ["gzip", gzipSync(CLEAN), "pairs.tsv.gz"],
    ["a byte-order mark, CRLF and a header", "\uFEFFChild\tParent\r\nsea lion\tanimal\r\ncafé\tanimal"],
    ["quotes, padding and empty rows", '"sea lion"\t animal \t\n\t\t\n\ncafé\t"animal"\n'],
    ["Windows-1252", Buffer.from(CLEAN, "latin1")],
    ["UTF-16", Buffer.from(`\uFEFF${CLEAN}`, "utf16le")],
    ["CSV under a title", "Animals\n\nchild;parent\nsea lion;animal\ncafé;animal\n"],
    ["CSV with no header", "sea lion,animal\ncafé,animal\n"],
    ["JSON Lines", '{"parent":"animal","child":"sea lion"}\n{"parent":"animal","child":"café"}'],
    ["repeats, self-links and decomposed accents", `${CLEAN}cafe\u0301\tanimal\nanimal\tanimal\n`],
  ])("reads %s", async (_, content, name) => {
    expect(await readPairs(saved(content, name))).toEqual({
      names: ["sea_lion", "animal", "café"],
      anchors: Uint32Array.of(0, 2),
      targets: Uint32Array.of(1, 1),
      weights: Float32Array.of(1, 1),
    });
  });

  it.each<[string | Buffer, string]>([
    ["", "the file is empty"],
    ["a\ta\n", "no line that links"],
    ["a\tb\nc,d\n", "line 2: expected a child and a parent"],
    ["a\tb\t1\n\tc\t2\n", "line 2: expected a child and a parent"],
    ["a\tb\t1,500\n", 'line 1: the weight is "1,500"'],
    ["a\tb\t2,5\nb\tc\t1.200\n", 'line 2: the weight is "1.200"'],
    ["parent\tgenre\njazz\tbebop\n", "line 1: this may be a header"],
    ["a\tb\t0\n", 'line 1: the weight is "0"'],
    ["a\tb\t1\na\tb\t2\n", "line 2: this pair already has the weight 1"],
    ["a b\tc\na_b\tc\n", "line 2: two spellings"],
  ])("explains what is wrong with %j", async (content, problem) => {
    await expect(readPairs(saved(content))).rejects.toThrow(problem);
  });

  it("follows a header that puts the parent first", async () => {
    expect(await readPairs(saved("parent\tchild\njazz\tbebop\njazz\tswing\nmusic\tjazz\n"))).toMatchObject({
      names: ["bebop", "jazz", "swing", "music"],
      anchors: Uint32Array.of(0, 2, 1),
      targets: Uint32Array.of(1, 1, 3),
    });
  });

  it("takes numbers, commas and header words in the first line as names, and a weight on any line", async () => {
    expect(await readPairs(saved("1\t2\nchild\tEarth, Wind, Fire\nweight\t2\t1,5\n"))).toMatchObject({
      names: ["1", "2", "child", "Earth,_Wind,_Fire", "weight"],
      weights: Float32Array.of(1, 1, 1.5),
    });
  });

  it("numbers points by known names, and takes no other", async () => {
    expect(await readPairs(saved("a\tb\t2.5"), ["b", "c", "a"])).toMatchObject({
      anchors: Uint32Array.of(2),
      targets: Uint32Array.of(0),
      weights: Float32Array.of(2.5),
    });
    await expect(readPairs(saved("a\tb"), ["a"])).rejects.toThrow('"b" has no vector');
  });
});

describe("word2vec text", () => {
  it("keeps every bit of every vector", async () => {
    const written = {
      names: Array.from({ length: 200 }, (_, at) => `n${at}`),
      embedding: randomPoints({ count: 200, rank: 7, most: 0.999999 }),
    };
    expect(await readWord2vec(saved([...word2vecLines(written)].join("")))).toEqual(written);
  });

  it.each([
    ["a 0.1 0.2\n", "line 1: word2vec text begins"],
    ["2 2\na 0.1 0.2\n", "expected 2 vectors but found 1"],
    ["1 2\na 0.1\n", "line 2: expected a name and 2 numbers"],
    ["1 2\na 0.9 0.9\n", "inside the unit ball"],
    ["2 2\na 0 0\na 0 0\n", 'line 3: "a" has two vectors'],
  ])("explains what is wrong with %j", async (content, problem) => {
    await expect(readWord2vec(saved(content))).rejects.toThrow(problem);
  });
});
