import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Embedding } from "../../src/core/embedding.js";
import { targetRows } from "../../src/embedding/link-rows.js";
import { readPairs, type Pairs } from "../../src/embedding/pairs-file.js";
import { scoreLinks, type RankingScore } from "../../src/embedding/reconstruction.js";
import { trainPoints } from "../../src/embedding/train-points.js";
import type { TrainerOptions } from "../../src/embedding/trainer-options.js";
import type { BenchContext } from "../suite.js";

export const MAMMALS = "wordnet/mammals.tsv";
export const NOUNS = "wordnet/nouns.tsv.gz";

/** Writes the pairs of the noun subtree whose size is nearest to `size`, and returns the file's path. */
export async function nounSubtree({ data, cache }: BenchContext, size: number): Promise<string> {
  const { names, anchors, targets } = await readPairs(join(data!, NOUNS));
  const descendants = new Uint32Array(names.length);
  for (const target of targets) descendants[target]++;
  const miss = (point: number): number => Math.abs(descendants[point] - size);
  const root = [...names.keys()].reduce((best, point) => (miss(point) < miss(best) ? point : best));
  const members = new Set([root, ...anchors.filter((_, link) => targets[link] === root)]);
  const inside = [...anchors.keys()].filter(
    (link) => members.has(anchors[link]) && members.has(targets[link]),
  );
  const path = join(cache, "noun-subtree.tsv");
  await writeFile(path, inside.map((link) => `${names[anchors[link]]}\t${names[targets[link]]}\n`).join(""));
  return path;
}

/** Trains as `horotone embed` does. The time includes laying out the links and starting the threads. */
export async function timedTraining(
  pairs: Pairs,
  options: TrainerOptions,
): Promise<{ embedding: Embedding; seconds: number }> {
  const started = performance.now();
  const embedding = await trainPoints({ pointCount: pairs.names.length, groups: [pairs] }, options);
  return { embedding, seconds: (performance.now() - started) / 1000 };
}

export function reconstruction(embedding: Embedding, pairs: Pairs): RankingScore {
  return scoreLinks(embedding, targetRows([pairs], pairs.names.length));
}
