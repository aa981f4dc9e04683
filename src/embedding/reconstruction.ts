import type { Snapshot } from "../core/build.js";
import { bisect } from "../core/bisect.js";
import { vectorOf, type Embedding } from "../core/embedding.js";
import { kindRange } from "../core/entities.js";
import { rowOf, transpose, type Rows } from "../core/rows.js";
import { indexes } from "../math/arrays.js";
import { distance } from "../math/ball.js";
import { BallIndex } from "../math/ball-index.js";
import { seededRandom, shuffle } from "../math/random.js";

export interface RankingScore {
  /** The mean over links of 1 + the number of unlinked points nearer to the anchor than its target. */
  meanRank: number;
  /** Mean over anchors of the average precision of their targets. */
  map: number;
  anchors: number;
  links: number;
}

export interface ScoringOptions {
  /** For link prediction, each anchor's targets in training. They count neither for nor against. */
  known?: Rows;
  /** Score only this many anchors, chosen by `seed`. */
  sample?: number;
  seed?: number;
  /** Only the points numbered below this compete. The default is all of them. */
  rivals?: number;
}

const QUICK_SAMPLE = 2000;

/** How many of the ascending `values` are below `value`. */
function countBelow(values: Float64Array, value: number): number {
  return bisect(0, values.length, (at) => values[at] >= value);
}

/**
 * Ranks each anchor's targets (its row of `targets`) by distance among the other points, as Nickel & Kiela do.
 * An unlinked point at the same distance as a target counts against it, so collapsed vectors score badly.
 */
export function scoreLinks(
  embedding: Embedding,
  targets: Rows,
  { known, sample, seed = 1, rivals }: ScoringOptions = {},
): RankingScore {
  const { rank, vectors } = embedding;
  const pointCount = vectors.length / rank;
  const index = new BallIndex({ rank, vectors: vectors.subarray(0, (rivals ?? pointCount) * rank) });
  const linked = indexes(0, pointCount).filter(
    (point) => targets.offsets[point + 1] > targets.offsets[point],
  );
  const anchors = sample === undefined ? linked : shuffle(linked, seededRandom(seed)).subarray(0, sample);
  const sparedFor = new Int32Array(pointCount).fill(-1);
  let [rankSum, precisionSum, links] = [0, 0, 0];
  for (const anchor of anchors) {
    const query = vectorOf(embedding, anchor);
    const own = rowOf(targets, anchor);
    for (const row of [[anchor], own, known ? rowOf(known, anchor) : []])
      for (const point of row) sparedFor[point] = anchor;
    const distances = Float64Array.from(own, (target) => distance(query, vectors, target * rank)).sort();
    const radius = distances[own.length - 1];
    const justAhead = new Uint32Array(own.length);
    index.visit(query, radius, (point, apart) => {
      if (sparedFor[point] !== anchor) justAhead[countBelow(distances, apart)]++;
      return radius;
    });
    let ahead = 0;
    for (let place = 1; place <= own.length; place++) {
      ahead += justAhead[place - 1];
      rankSum += 1 + ahead;
      precisionSum += place / (place + ahead) / own.length;
    }
    links += own.length;
  }
  return {
    meanRank: rankSum / (links || 1),
    map: precisionSum / (anchors.length || 1),
    anchors: anchors.length,
    links,
  };
}

/** How well a build's vectors rank each entity's parents among all that are not tracks, on a sample of entities. */
export function reconstructionMap(
  { entities, links, embedding }: Pick<Snapshot, "entities" | "links" | "embedding">,
  seed: number,
): number {
  const parents = transpose(links, entities.keys.length);
  return scoreLinks(embedding, parents, {
    sample: QUICK_SAMPLE,
    seed,
    rivals: kindRange(entities, "Track").start,
  }).map;
}
