import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { simulate } from "../../src/simulate/simulate.js";
import { runCli, scratchFolder } from "../support/cli.js";

const SIZES = { rowCount: 30_000, listenerCount: 300 };

async function rowsOf(seed: number): Promise<Record<string, string[][]>> {
  const inputs = await simulate({ out: scratchFolder(), seed, ...SIZES });
  const read = (path: string): string[][] =>
    readFileSync(path, "utf8")
      .trim()
      .split("\n")
      .slice(1)
      .map((line) => line.split(","));
  return Object.fromEntries(Object.entries(inputs).map(([input, [path]]) => [input, read(path)]));
}

const rows = await rowsOf(1);

it("writes just as many rows, tracks and listeners as it is asked for", () => {
  expect(rows.spins.length + rows.artistStations.length + rows.listens.length).toBe(SIZES.rowCount);
  expect(rows.tracks).toHaveLength(4000);
  expect(new Set(rows.listens.map(([user]) => user)).size).toBe(SIZES.listenerCount);
});

it("repeats itself for one seed only", async () => {
  expect((await rowsOf(1)).listens.join()).toBe(rows.listens.join());
  expect((await rowsOf(2)).listens.join()).not.toBe(rows.listens.join());
});

it("keeps stations to their format's genre", () => {
  const [formats, genres, artists] = [rows.stations, rows.artists, rows.tracks].map(
    (table) => new Map(table.map(([key, value]) => [key, value])),
  );
  const onFormat = rows.spins.filter(
    ([station, track]) =>
      genres.get(artists.get(track)!) === formats.get(station)!.replace("Format", "Genre"),
  );
  expect(onFormat.length / rows.spins.length).toBeGreaterThan(0.9);
});

it("gives the top 1% of tracks over ten times their share of the listens", () => {
  const plays = new Map<string, number>();
  for (const [, track] of rows.listens) plays.set(track, (plays.get(track) ?? 0) + 1);
  const top = [...plays.values()].sort((a, b) => b - a).slice(0, 40);
  expect(top.reduce((a, b) => a + b) / rows.listens.length).toBeGreaterThan(0.1);
});

it("never writes over files that it did not make", async () => {
  const out = scratchFolder();
  writeFileSync(join(out, "spins.csv"), "real logs");
  await expect(simulate({ out })).rejects.toThrow(/not from a simulation/);
  expect(readFileSync(join(out, "spins.csv"), "utf8")).toBe("real logs");
});

it("refuses sizes that cannot be met, or are no numbers", async () => {
  await expect(simulate({ out: scratchFolder(), trackCount: 10 })).rejects.toThrow(
    /10 tracks for 240 artists/,
  );
  const { stderr } = await runCli(["simulate", "--out", scratchFolder(), "--row-count", "many"]);
  expect(stderr).toContain('--row-count is "many"');
});
