import { writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, it } from "vitest";
import { RowReader } from "../../src/tables/formats/quotes.js";
import { readTable } from "../../src/tables/read-table.js";
import { scratchFolder } from "../support/cli.js";

const COLUMNS = { a: {}, b: {}, c: {} };
const textOf = (...units: string[]) => fc.string({ unit: fc.constantFrom(...units), maxLength: 12 });

async function rowsOf(text: string) {
  const path = join(scratchFolder(), "table.txt");
  writeFileSync(path, text);
  return (await readTable(path, COLUMNS)).map(({ line, values }) => [line, ...Object.values(values)]);
}

it.each([",", ";", "\t"])("keeps every letter round a stray quote, between %j", async (delimiter) => {
  const cells = [
    ['"Weird Al" Yankovic', '"Weird Al" Yankovic'],
    ['"""Weird Al"" Yankovic"', '"Weird Al" Yankovic'],
    ['""Weird Al" Yankovic"', '"Weird Al" Yankovic'],
    ['"\\"Weird Al\\" Yankovic"', '"Weird Al" Yankovic'],
    ['"Heroes" / "Helden"', '"Heroes" / "Helden"'],
    ['"Blue Monday 12" Mix"', 'Blue Monday 12" Mix'],
    ['Blue Monday 12"', 'Blue Monday 12"'],
    [`"Say "hi" now${delimiter} Björk"`, `Say "hi" now${delimiter} Björk`],
    [`  "Earth${delimiter} Wind" `, `Earth${delimiter} Wind`],
  ];
  // The first stray quote comes long after the part of the file that the header is looked for in.
  const rows = [...Array<string>(30_000).fill("plain"), ...cells.map(([written]) => written)];
  const lines = [["a", "b", "c"], ...rows.map((cell) => ["1", cell, `"x${delimiter}y"`])];
  expect((await rowsOf(lines.map((line) => line.join(delimiter)).join("\r\n"))).slice(30_000)).toEqual(
    cells.map(([, read], at) => [30_002 + at, "1", read, `x${delimiter}y`]),
  );
});

it("takes a long quoted text with commas for one cell", async () => {
  const text = "One, two, three\nfour\nfive\nsix";
  expect(await rowsOf(`a,b,c\n1,2,"${text}"\n3,4,5`)).toEqual([
    [2, "1", "2", text],
    [6, "3", "4", "5"],
  ]);
});

it("reads back any well-quoted cells, with their lines", async () => {
  const cell = textOf("x", "é", '"', ",", ";", " ", "\\").map((text) => `${text}x`.trim());
  const rows = fc.sample(fc.tuple(cell, cell, fc.constantFrom("x", "x\ny")), { numRuns: 2000, seed: 1 });
  const written = rows.map((row) => row.map((text) => `"${text.replaceAll('"', '""')}"`).join(","));
  let line = 1;
  expect(await rowsOf(`a,b,c\n${written.join("\n")}`)).toEqual(
    rows.map((row, at) => [(line += at > 0 && rows[at - 1][2] !== "x" ? 2 : 1), ...row]),
  );
});

it("loses no letter of any row, however it is quoted", () => {
  const reader = new RowReader(",");
  const letters = (text: string) => text.replace(/[^a-z]/g, "");
  fc.assert(
    fc.property(textOf("a", "b", '"', '"', ",", " ", "\\", "\n"), (text) => {
      const { cells, end } = reader.read(text, 0, 3);
      expect(letters(cells.join(""))).toBe(letters(text.slice(0, end)));
      expect(text[end] ?? "\n").toBe("\n");
    }),
    { numRuns: 5000, seed: 1 },
  );
});
