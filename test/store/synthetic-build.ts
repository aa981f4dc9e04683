import type { BuildEvidence, BuildRecord } from "../../src/core/build.js";
import type { Entities, Registry } from "../../src/core/entities.js";
import { KINDS } from "../../src/core/kinds.js";
import { noProgress } from "../../src/core/progress.js";
import type { RankerModel } from "../../src/core/ranker-model.js";
import { rowsFrom } from "../../src/core/rows.js";
import { buildSettings } from "../../src/core/settings/build.js";
import type { BuildWriter } from "../../src/core/store.js";
import { estimateLinks } from "../../src/links/estimate-links.js";
import { seededRandom } from "../../src/math/random.js";

const SMALL = { stations: 4, artists: 20, tracks: 200, listeners: 300, tracksPerStation: 60 };
const RANK = 15;
export const settings = buildSettings.parse({});

function entitiesOf(sizes: number[], random: () => number): Entities {
  const kindOffsets = Uint32Array.from([0, ...sizes], (_, at) =>
    sizes.slice(0, at).reduce((a, b) => a + b, 0),
  );
  const keys = KINDS.flatMap((kind, at) =>
    Array.from({ length: sizes[at] }, (_, n) => `${kind.toLowerCase()}-${String(n).padStart(7, "0")}`),
  );
  const artist = (): number => kindOffsets[3] + Math.floor(random() ** 2 * sizes[3]);
  const credits = (entity: number): number[] =>
    entity % 10 ? [artist()] : [...new Set([artist(), artist()])];
  return {
    kindOffsets,
    keys,
    names: keys.map((key) => `Björk's "${key}" 🎵`),
    plays: Float64Array.from(keys, () => Math.floor(random() * 1000)),
    performers: rowsFrom(keys.map((_, entity) => (entity < kindOffsets[4] ? [] : credits(entity)))),
    songs: Uint32Array.from(keys, (_, entity) => entity),
    details: keys.map((key, entity) => (entity % 3 ? null : { album: key, attributes: { bpm: "120" } })),
  };
}

/** Random counts with all six kinds of link. Every other artist seeds a station, and the rest are co-listened. */
export function syntheticEvidence(seed: number, size = SMALL): BuildEvidence {
  const random = seededRandom(seed);
  const entities = entitiesOf([2, size.stations, 2, size.artists, size.tracks], random);
  const [, firstStation, firstGenre, firstArtist, firstTrack] = entities.kindOffsets;
  const someTracks = (count: number): number[] =>
    [
      ...new Set(Array.from({ length: count }, () => firstTrack + Math.floor(random() ** 2 * size.tracks))),
    ].sort((a, b) => a - b);
  const members = (start: number, end: number, half: number): number[] =>
    Array.from({ length: end - start }, (_, at) => start + at).filter((member) => member % 2 === half);
  const catalogue = rowsFrom(
    entities.keys.map((_, entity) => {
      if (entity < firstStation) return members(firstStation, firstGenre, entity % 2);
      return entity >= firstGenre && entity < firstArtist ? members(firstArtist, firstTrack, entity % 2) : [];
    }),
  );
  const hasStation = (entity: number): boolean =>
    entity >= firstArtist
      ? entity < firstTrack && entity % 2 === 0
      : entity >= firstStation && entity < firstGenre;
  const rows = rowsFrom(
    entities.keys.map((_, entity) => (hasStation(entity) ? someTracks(size.tracksPerStation) : [])),
  );
  const hits = rows.items.map(() => 1 + random() ** 3 * 30);
  const exposure = Float64Array.from(hits, () => 31 + Math.floor(random() * 60));
  const weekly = {
    offsets: Uint32Array.from({ length: hits.length + 1 }, (_, at) => at),
    weeks: Uint16Array.from(hits, () => random() * 12),
    hits,
  };
  const histories = rowsFrom(Array.from({ length: size.listeners }, () => someTracks(1 + random() * 20)));
  const listeners = {
    ...histories,
    keys: Array.from({ length: size.listeners }, (_, at) => `listener ${at}`),
    plays: histories.items.map(() => 1 + random() * 9),
    lastPlayedAt: histories.items.map(() => 1_760_000_000 + random() * 1e6),
  };
  const counts = { entities, catalogue, stations: { ...rows, hits, exposure }, weekly, listeners };
  const linkSet = estimateLinks(counts, settings);
  const tally = { read: 1, used: 1, duplicate: 0, outsideWindow: 0, rejected: 0 };
  const file = { ...tally, input: "spins" as const, path: "spins.csv", sha256: "ab12", columns: {} };
  const old = { trackKeys: ["old"], trackNames: ["Old"], plays: [3], lastPlayed: ["2020-01-01"] };
  return {
    entities,
    listeners,
    linkSet,
    outsideWindow: new Map([
      [`Station:${entities.keys[firstStation]}`, old],
      ["Station:off-air", old],
    ]),
    sourceFiles: new Map([...linkSet.fits.keys()].map((parent) => [parent, [0]])),
    window: { from: "2026-01-01", to: "2026-03-31" },
    report: {
      files: [file],
      totals: tally,
      rejectCauses: [],
      rejectsPath: null,
      mergeCount: 0,
      merges: [],
      notes: [],
    },
  };
}

/** Writes and finishes a build with random vectors, and returns what it stored. */
export async function writeBuild(
  writer: BuildWriter,
  id: string,
  evidence: BuildEvidence,
  registry: Registry = new Map(),
  radius = 0.25,
) {
  const { entities, window, report } = evidence;
  const random = seededRandom(1);
  await writer.writeGraph(id, evidence, noProgress);
  const vectors = new Float32Array(entities.keys.length * RANK).map(() => radius * (2 * random() - 1));
  const model = {
    links: await writer.pullLinks(id, entities.keys.length),
    embedding: { rank: RANK, vectors },
    ranker: {
      weights: { a: 1 },
      factors: { rows: vectors.subarray(1) },
      validationNdcg: null,
    } as unknown as RankerModel,
    registry,
  };
  const record = {
    id,
    createdAt: "2026-04-01T00:00:00.000Z",
    origin: "build",
    settings,
    window,
    report,
  } as BuildRecord;
  await writer.finish({ record, ...model }, noProgress);
  return { build: record, entities, ...model };
}
