import type { Entities } from "../../src/core/entities.js";
import type { Rows } from "../../src/core/rows.js";
import { applyRules } from "../../src/editorial/apply-rules.js";
import { parseRequest } from "../../src/editorial/request.js";
import { RuleBook, type Change } from "../../src/editorial/rule-book.js";
import { RuleSet } from "../../src/editorial/rule-set.js";
import type { RuleRow } from "../../src/editorial/rules-csv.js";
import { Graph } from "../../src/graph/graph.js";
import { seededRandom } from "../../src/math/random.js";
import type { Suite } from "../suite.js";

const TRACKS = { small: 10_000, real: 0, tenth: 100_000, paper: 1_000_000 };
const TRACKS_PER_ARTIST = 100;
const LINKS_PER_ARTIST = 500;
const RULES = 5000;
const RANK = 15;
const RUNS = 21;

function rowsOf(count: number, length: (row: number) => number, item: (row: number) => number): Rows {
  const offsets = new Uint32Array(count + 1);
  for (let row = 0; row < count; row++) offsets[row + 1] = offsets[row] + length(row);
  const items = new Uint32Array(offsets[count]);
  for (let row = 0; row < count; row++)
    for (let at = offsets[row]; at < offsets[row + 1]; at++) items[at] = item(row);
  return { offsets, items };
}

/** Artists and their tracks, with random links and points, and one old key for every track. */
function randomBuild(tracks: number, random: () => number): Graph {
  const artists = tracks / TRACKS_PER_ARTIST;
  const count = artists + tracks;
  const keys = Array.from({ length: count }, (_, entity) => String(entity).padStart(8, "0"));
  const entities: Entities = {
    kindOffsets: Uint32Array.of(0, 0, 0, 0, artists, count),
    keys,
    names: keys,
    plays: new Float64Array(count),
    performers: rowsOf(
      count,
      (row) => Number(row >= artists),
      (row) => row % artists,
    ),
    songs: Uint32Array.from(keys.keys()),
    details: keys.map(() => null),
  };
  const links = rowsOf(
    count,
    (row) => (row < artists ? LINKS_PER_ARTIST : 0),
    () => artists + Math.floor(random() * tracks),
  );
  return new Graph({
    entities,
    links: { ...links, scores: new Float64Array(links.items.length).fill(1) },
    embedding: { rank: RANK, vectors: new Float32Array(count * RANK).map(() => (random() - 0.5) / 2) },
    registry: new Map(keys.slice(artists).map((key) => [`Track:old-${key}`, key])),
  });
}

function randomRow({ data: { entities } }: Graph, random: () => number, serial: number): RuleRow {
  const pick = (from: number, to: number): string => entities.keys[from + Math.floor(random() * (to - from))];
  const [, , , , firstTrack, end] = entities.kindOffsets;
  const artist = { kind: "Artist", key: pick(0, firstTrack) };
  const track = { kind: "Track", key: pick(firstTrack, end) };
  const pair = { ...track, other_kind: "Artist", other_key: artist.key };
  const rows: RuleRow[] = [
    { type: "block", ...track },
    { type: "block", ...artist },
    { type: "block-pair", ...pair },
    { type: "link", ...pair },
    { type: "pin", ...pair },
    { type: "merge", ...track, other_kind: "Track", other_key: pick(firstTrack, end) },
    { type: "rename", ...track, value: "Renamed" },
    { type: "genre", ...artist, value: `Genre ${serial % 7}` },
    { type: "performers", ...track, value: JSON.stringify([artist]) },
    { type: "add", kind: "Track", name: `Single ${serial}`, value: JSON.stringify({ artists: [artist] }) },
  ];
  return { ...rows[serial % rows.length], reason: "benchmark" };
}

/** Imports the rows that are not refused. */
function importValid(book: RuleBook, rows: { line: number; row: RuleRow }[]): Change {
  const outcome = book.import(rows);
  if (!("refusals" in outcome)) return outcome;
  return importValid(
    book,
    rows.filter(({ line }) => !outcome.refusals.some((refused) => refused.line === line)),
  );
}

function medianMilliseconds(work: () => unknown): number {
  const times = Array.from({ length: RUNS }, () => {
    const began = performance.now();
    work();
    return performance.now() - began;
  });
  return times.sort((a, b) => a - b)[RUNS >> 1];
}

export const run: Suite = async ({ scale }) => {
  if (scale === "real") return [];
  const random = seededRandom(1);
  const build = randomBuild(TRACKS[scale], random);
  // Imports and blocks make no list, so they need no model.
  const desk = {
    build,
    correctedAt: 0,
    recommender: { rank: () => [], explain: () => [], confidence: () => 0 },
    author: "benchmark",
    now: Date.now(),
  };
  const rows = Array.from({ length: RULES }, (_, line) => ({ line, row: randomRow(build, random, line) }));
  const { rules } = importValid(new RuleBook(desk, []), rows);
  const block = parseRequest({
    action: { type: "block", entity: build.ref(build.count - 1) },
    reason: "benchmark",
  });
  const checkOneMore = (): unknown => new RuleBook(desk, rules).create(block);
  return [
    {
      work: `Apply ${rules.length} editorial rules of all types`,
      ours: medianMilliseconds(() => applyRules(build, new RuleSet(rules, desk.now, 0))),
      unit: "ms",
    },
    { work: "Check and preview one more rule", ours: medianMilliseconds(checkOneMore), unit: "ms" },
  ];
};
