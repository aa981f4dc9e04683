import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { vectorOf, type Embedding } from "../../src/core/embedding.js";
import { distance } from "../../src/math/ball.js";
import { BallIndex } from "../../src/math/ball-index.js";
import { seededRandom } from "../../src/math/random.js";
import type { BenchContext, BenchRow } from "../suite.js";

const LIMIT = 20;
const DEEP_LIMIT = 300;
const QUERIES = 300;
const CHECKED_QUERIES = 20;
const PEERS = [
  { key: "faiss", name: "FAISS flat", atLeast: 5 },
  { key: "faissBatched", name: `FAISS flat, ${QUERIES} queries at once`, atLeast: undefined },
  { key: "gensim", name: "gensim", atLeast: 100 },
];

/** The share of a full scan's neighbours, in double precision, that the index finds. */
function recall(index: BallIndex, { rank, vectors }: Embedding, query: Float32Array): number {
  const distances = new Float64Array(vectors.length / rank).map((_, point) =>
    distance(query, vectors, point * rank),
  );
  const farthest = distances.toSorted()[LIMIT - 1];
  return (
    index.nearest(query, { limit: LIMIT }).filter(({ point }) => distances[point] <= farthest).length / LIMIT
  );
}

/** Races the index of `tracks` against the peers, for queries drawn evenly from each of `sources`. */
export async function neighbourRows(
  { scale, cache, python }: BenchContext,
  tracks: Embedding,
  sources: Record<string, Embedding>,
): Promise<BenchRow[]> {
  const { rank, vectors } = tracks;
  const count = `${(vectors.length / rank).toLocaleString("en")} tracks`;
  const started = performance.now();
  const index = new BallIndex(tracks);
  const rows: BenchRow[] = [
    { work: `Indexing ${count}`, ours: (performance.now() - started) / 1000, unit: "s" },
  ];
  const [pointsPath, queriesPath] = [join(cache, "points.f32"), join(cache, "queries.f32")];
  writeFileSync(pointsPath, vectors);

  const random = seededRandom(1);
  for (const [name, source] of Object.entries(sources)) {
    const draw = (): Float32Array[] =>
      Array.from({ length: QUERIES }, () =>
        vectorOf(source, Math.floor((random() * source.vectors.length) / rank)),
      );
    const time = (queries: Float32Array[], limit: number): number => {
      const from = performance.now();
      for (const query of queries) index.nearest(query, { limit });
      return (performance.now() - from) / QUERIES;
    };
    const queries = draw();
    time(draw(), LIMIT);
    const [ours, deep] = [time(queries, LIMIT), time(queries, DEEP_LIMIT)];
    writeFileSync(queriesPath, Float32Array.from(queries.flatMap((query) => [...query])));
    const peers = await python<Record<string, number>>(
      "nearest.py",
      pointsPath,
      queriesPath,
      `${rank}`,
      `${LIMIT}`,
    );

    const work = `Exact top ${LIMIT} of ${count} for ${name}`;
    for (const { key, name: peer, atLeast } of PEERS) {
      const ratio = peers[key] / ours;
      const target =
        atLeast && scale === "paper" ? { text: `${atLeast} times`, met: ratio >= atLeast } : undefined;
      rows.push({ work, ours, unit: "ms", peer: { name: peer, value: peers[key] }, ratio, target });
    }
    const found =
      queries.slice(0, CHECKED_QUERIES).reduce((sum, query) => sum + recall(index, tracks, query), 0) /
      CHECKED_QUERIES;
    rows.push({ work, ours: found, unit: "recall", target: { text: "recall 1", met: found === 1 } });
    rows.push({ work: `Exact top ${DEEP_LIMIT} of ${count} for ${name}`, ours: deep, unit: "ms" });
  }
  return rows;
}
