import type { Counts } from "../../src/core/counts.js";
import { Graph } from "../../src/graph/graph.js";
import { noProgress } from "../../src/core/progress.js";
import { trainModels } from "../../src/ranking/fit-ranker.js";
import type { RankQuery, Recommender, Scored } from "../../src/ranking/recommender.js";
import { buildSettings, type BuildSettings } from "../../src/core/settings/build.js";
import { estimateLinks } from "../../src/links/estimate-links.js";
import { seededRandom } from "../../src/math/random.js";
import { amend, type Changes } from "../graph/amend.js";
import { makeCounts, type CountRow, type Logs } from "../links/make-counts.js";

/** Simulated music in separate scenes. "folk 2" is an artist and "folk 2/0" its best-known track. */
export const SCENES = ["folk", "jazz", "metal", "soul"];
const [ARTISTS, TRACKS] = [10, 6];

export const SETTINGS = buildSettings.parse({ threads: 1, cmfRank: 12, epochs: 60 });

function tracksOf(scene: string) {
  return Array.from({ length: ARTISTS * TRACKS }, (_, at) => {
    const [artist, track] = [Math.floor(at / TRACKS), at % TRACKS];
    return {
      artist: `${scene} ${artist}`,
      title: `${scene} ${artist}/${track}`,
      fame: 1 / ((1 + artist / 4) * (1 + track / 2)),
    };
  });
}

export function sceneLogs({ listeners = 160, stationsPerScene = 2 } = {}): Required<Logs> {
  const random = seededRandom(5);
  const stations = SCENES.flatMap((scene) =>
    Array.from({ length: stationsPerScene }, (_, at) => [scene, `${scene} fm ${at}`]),
  );
  return {
    listens: Array.from({ length: listeners }, (_, at) =>
      tracksOf(SCENES[at % SCENES.length])
        .filter(({ fame }) => random() < 0.7 * fame)
        .map(({ artist, title }) => [artist, title]),
    ),
    spins: stations.flatMap(([scene, station]) =>
      tracksOf(scene).map(({ artist, title, fame }): CountRow => [
        station,
        artist,
        title,
        Math.ceil(120 * fame * random()),
        28,
      ]),
    ),
    completions: SCENES.flatMap((scene) =>
      [0, 1, 2].flatMap((seed) =>
        tracksOf(scene).map(({ artist, title, fame }): CountRow => [
          `${scene} ${seed}`,
          artist,
          title,
          Math.round(20 + 50 * fame + 20 * random()),
          100,
        ]),
      ),
    ),
    formats: Object.fromEntries(
      SCENES.map((scene) => [
        `${scene} radio`,
        stations.filter(([of]) => of === scene).map(([, name]) => name),
      ]),
    ),
  };
}

export function observe(logs: Logs | Counts, settings = SETTINGS) {
  const counts = "entities" in logs ? logs : makeCounts(logs);
  return { ...counts, linkSet: estimateLinks(counts, settings) };
}

export async function train(logs: Logs | Counts, changes: Partial<BuildSettings> = {}) {
  const evidence = observe(logs);
  const trained = await trainModels(evidence, { ...SETTINGS, ...changes }, noProgress);
  const id = (key: string) => {
    const entity = evidence.entities.keys.indexOf(key);
    if (entity < 0) throw new Error(`The fixture has no ${key}`);
    return entity;
  };
  return {
    ...trained,
    evidence,
    id,
    seeds: (weights: Record<string, number>) =>
      Object.entries(weights).map(([key, weight]) => ({ entity: id(key), weight })),
    amended: (changes: Changes) => amend(trained.graph, changes),
  };
}

/** The first items that are not seeds. */
export function top(
  model: Recommender,
  graph: Graph,
  query: RankQuery,
  count = 10,
): (Scored & { name: string })[] {
  return [...model.rank(graph, query)]
    .filter(({ entity }) => !query.seeds.some((seed) => seed.entity === entity))
    .slice(0, count)
    .map((item) => ({ ...item, name: graph.name(item.entity) }));
}

export function inScene(items: { name: string }[], scene: string) {
  return items.filter(({ name }) => name.startsWith(scene)).length;
}
