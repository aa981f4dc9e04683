import { existsSync } from "node:fs";
import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { INPUT_KINDS, type InputPaths } from "../core/counts.js";
import { HorotoneError } from "../core/errors.js";
import { noProgress, type Progress } from "../core/progress.js";
import { seededRandom } from "../math/random.js";
import { cannot } from "../tables/file-errors.js";
import { SCALES, simulationOptions, type SimulationOptions, type Sizes } from "./sizes.js";
import { logRows, seedCount, tablesOf, type SimulatedTable } from "./tables.js";
import { World } from "./world.js";

/** Marks a folder as simulated, so that its files may be written again. */
const MANIFEST = "simulation.json";
const MANIFEST_FORMAT = 1;
const CHUNK_CHARACTERS = 1 << 17;

function checkSizes({
  genreCount,
  stationCount,
  artistCount,
  trackCount,
  listenerCount,
  rowCount,
}: Sizes): void {
  const { spins, starts, listens } = logRows(rowCount);
  const needs: [have: number, what: string, least: number, of: string][] = [
    [artistCount, "artists", genreCount, "genres"],
    [trackCount, "tracks", artistCount, "artists"],
    [spins, "spin rows", stationCount, "stations"],
    [starts, "artist-station rows", seedCount(artistCount), "seed artists"],
    [listens, "listen rows", listenerCount, "listeners"],
  ];
  for (const [have, what, least, of] of needs) {
    if (have >= least) continue;
    throw new HorotoneError(
      "BAD_USER_INPUT",
      `These sizes give ${have} ${what} for ${least} ${of}, and each needs at least one.`,
    );
  }
}

function* csvChunks({ file, header, offsets, group }: SimulatedTable, progress: Progress): Generator<string> {
  const total = offsets[offsets.length - 1];
  let chunk = `${header}\n`;
  for (let at = 0; at + 1 < offsets.length; at++) {
    const [start, end] = [offsets[at], offsets[at + 1]];
    const rowText = group(at);
    for (let row = start; row < end; row++) {
      chunk += `${rowText(row, (row - start) / (end - start))}\n`;
      if (chunk.length < CHUNK_CHARACTERS) continue;
      yield chunk;
      chunk = "";
      progress(`Writing ${file}`, row, total);
    }
  }
  yield chunk;
  progress(`Writing ${file}`, total, total);
}

/** Writes all six inputs, simulated, into the folder `out`. It replaces only the files of an earlier simulation. */
export async function simulate(
  { out, ...given }: Partial<SimulationOptions> & { out: string },
  progress: Progress = noProgress,
): Promise<InputPaths> {
  const { scale, seed, ...chosen } = simulationOptions.parse(given);
  const sizes = {
    ...SCALES[scale],
    ...Object.fromEntries(Object.entries(chosen).filter(([, size]) => size)),
  };
  checkSizes(sizes);
  const tables = tablesOf(new World(sizes, seededRandom(seed)));
  const taken = Object.values(tables).find(({ file }) => existsSync(join(out, file)));
  if (taken && !existsSync(join(out, MANIFEST))) {
    const message = `${join(out, taken.file)} exists and is not from a simulation. Choose another folder.`;
    throw new HorotoneError("BAD_USER_INPUT", message);
  }

  try {
    await mkdir(out, { recursive: true });
    await writeFile(
      join(out, MANIFEST),
      `${JSON.stringify({ format: MANIFEST_FORMAT, simulated: true, seed, ...sizes }, null, 2)}\n`,
    );
    for (const table of Object.values(tables))
      await writeFile(join(out, table.file), csvChunks(table, progress));
  } catch (cause) {
    cannot(`write to ${out}`, cause);
  }
  return Object.fromEntries(INPUT_KINDS.map((input) => [input, [join(out, tables[input].file)]]));
}
