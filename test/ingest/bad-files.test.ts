import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { expect, it } from "vitest";
import { ingestFiles } from "./harness.js";

const SPINS = "station,artist,title,played_at\n";
const GOOD = "A,Low,Words,2024-01-01\n";
const PLAY = '{"station":"A","artist":"Low","title":"Words","played_at":"2024-01-01"}';
const fixture = (name: string) => readFileSync(new URL(`fixtures/${name}`, import.meta.url));
/** Gzip members may follow each other, so a small file can stand for a very large one. */
const huge = (start: string, repeated: string, megabytes: number) => {
  const megabyte = gzipSync(repeated.repeat(1_000_000 / repeated.length));
  return Buffer.concat([gzipSync(start), ...Array<Buffer>(megabytes).fill(megabyte)]);
};

it("names a zip that lies beside a log", async () => {
  const { report } = await ingestFiles({ spins: { "a.csv": SPINS + GOOD, "b.zip": fixture("export.zip") } });
  expect(report.notes.join()).toMatch(/Skipped \S+b\.zip: a zip archive/);
});

it.each<[string, string, string | Uint8Array, RegExp]>([
  [
    "an unclosed quote in 19 MB",
    "a.csv",
    `${SPINS}${GOOD}A,"Low,Words,2024-01-01\n${GOOD.repeat(830_000)}`,
    /line 3: a quote opens/,
  ],
  [
    "an unclosed quote far down",
    "a.csv",
    `${SPINS}${GOOD.repeat(300_000)}A,Low,Words,"2024-0`,
    /line 300002: a quote opens/,
  ],
  [
    "a quote that a later row closes",
    "a.csv",
    `${SPINS}A,"Low,Words,2024-01-01\n${GOOD}A,Low,12",2024-01-01\n`,
    /line 2: a quote opens/,
  ],
  [
    "a last line of 1 GB",
    "a.csv.gz",
    huge(SPINS + GOOD, "x", 1000),
    /line 3: this line is longer than the limit of 2 MB/,
  ],
  [
    "a long line in the middle",
    "a.csv",
    `${SPINS}${"x".repeat(2_100_000)}\n${GOOD}`,
    /line 2: this line is longer/,
  ],
  [
    "thousands of columns",
    "a.csv",
    `${SPINS.trim()}${",x".repeat(5000)}\n${GOOD}`,
    /line 1: more than the limit of 2,000 columns/,
  ],
  [
    "two encodings",
    "a.csv",
    Buffer.concat([
      Buffer.from(`${SPINS}A,Björk,Jóga,2024-01-01\n`),
      Buffer.from("A,Björk,Jóga,2024-01-02\n", "latin1"),
    ]),
    /line 3: this line is not UTF-8/,
  ],
  [
    "deep JSON",
    "a.jsonl",
    `${PLAY}\n${'{"a":'.repeat(100_000)}1${"}".repeat(100_000)}`,
    /line 2: .*limit of 64 levels/,
  ],
  ["deep lists", "a.json", "[".repeat(100_000), /line 1: .*limit of 64 levels/],
  [
    "JSON cut short",
    "a.json",
    `[\n${PLAY},\n${PLAY.slice(0, -1)}`,
    /line 3: the JSON that starts here is never closed/,
  ],
  ["an unclosed quote in JSON", "a.jsonl", `${PLAY}\n{"station":"A}\n${PLAY}`, /line 2: a quote opens/],
  [
    "a missing comma in JSON Lines",
    "a.jsonl",
    `${PLAY}\n\n${PLAY.replace(",", " ")}\n${PLAY}`,
    /line 3: the JSON is broken at "artist"/,
  ],
  [
    "a missing comma in a JSON list",
    "a.json",
    `[\n${PLAY},\n${PLAY.replace(",", " ")}\n]`,
    /line 3: the JSON is broken at "artist"/,
  ],
  ["a JSON string of 1 GB", "a.json.gz", huge('[\n{"station":"', "x", 1000), /line 2: a value is longer/],
  ["a JSON record of 1 GB", "a.json.gz", huge('[{"plays":[', '{"a":"1"},', 1000), /line 1: .*limit of 20 MB/],
  ["a trailing comma in JSON", "a.json", `[\n${PLAY},\n]`, /line 3: the JSON is broken/],
  ["a comment above JSON", "a.json", `// plays\n[${PLAY}]`, /line 1: the JSON is broken/],
  [
    "a workbook with a cell at XFD1048576",
    "a.xlsx",
    fixture("far-cell.xlsx"),
    /line 1048576: the cell XFD1048576/,
  ],
  ["a zip", "my_spotify_data.zip", fixture("export.zip"), /my_spotify_data\.zip: a zip archive\. Unzip it/],
  ["a file that is not text", "a.csv", "SQLite format 3\0\x10\0", /not a CSV, TSV, JSON/],
])("refuses %s, and says where", async (_, name, content, message) => {
  await expect(ingestFiles({ spins: { [name]: content } })).rejects.toMatchObject({
    code: "BAD_INPUT_FILE",
    message: expect.stringMatching(message),
  });
});
