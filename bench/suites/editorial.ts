import type { Entities } from "../../src/core/entities.js";
import type { EntityRef } from "../../src/core/kinds.js";
import type { Rows } from "../../src/core/rows.js";
import { applyRules, type RuleBase } from "../../src/editorial/apply-rules.js";
import { parseRequest, Refusal, type RuleInput } from "../../src/editorial/request.js";
import { RuleBook } from "../../src/editorial/rule-book.js";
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
function randomBuild(tracks: number, random: () => number): RuleBase {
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
  return {
    build: { correctedAt: new Date(0).toISOString() },
    entities,
    links: { ...links, scores: new Float64Array(links.items.length).fill(1) },
    embedding: { rank: RANK, vectors: new Float32Array(count * RANK).map(() => (random() - 0.5) / 2) },
    registry: new Map(keys.slice(artists).map((key) => [`Track:old-${key}`, key])),
  };
}

function randomAction({ entities }: RuleBase, random: () => number, serial: number): RuleInput["action"] {
  const pick = (from: number, to: number): string => entities.keys[from + Math.floor(random() * (to - from))];
  const [, , , , firstTrack, end] = entities.kindOffsets;
  const artist = (): EntityRef => ({ kind: "Artist", key: pick(0, firstTrack) });
  const entity: EntityRef = { kind: "Track", key: pick(firstTrack, end) };
  const actions: RuleInput["action"][] = [
    { type: "block", entity },
    { type: "block", entity: artist() },
    { type: "block-pair", entity, parent: artist() },
    { type: "link", entity, parent: artist() },
    { type: "pin", entity, seed: artist() },
    { type: "merge", entity, into: { kind: "Track", key: pick(firstTrack, end) } },
    { type: "rename", entity, name: "Renamed" },
    { type: "genre", entity: artist(), genre: `Genre ${serial % 7}` },
    { type: "performers", entity, artists: [artist()] },
    { type: "add", kind: "Track", name: `Single ${serial}`, artists: [artist()] },
  ];
  return actions[serial % actions.length];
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
  const base = randomBuild(TRACKS[scale], random);
  const now = Date.now();
  const request = (serial: number): ReturnType<typeof parseRequest> =>
    parseRequest({ action: randomAction(base, random, serial), reason: "benchmark" });
  const book = new RuleBook(base, [], now);
  for (let serial = 0; serial < RULES; serial++) {
    try {
      book.add(request(serial), "benchmark");
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
    }
  }
  const { drafts: rules } = book.close();
  const checkOneMore = (): unknown => {
    const next = new RuleBook(base, rules, now);
    next.add(request(0), "benchmark");
    return next.close();
  };
  return [
    {
      work: `Apply ${rules.length} editorial rules of all types`,
      ours: medianMilliseconds(() => applyRules(base, rules, now)),
      unit: "ms",
    },
    { work: "Check and preview one more rule", ours: medianMilliseconds(checkOneMore), unit: "ms" },
  ];
};
