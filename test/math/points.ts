import type { Embedding } from "../../src/core/embedding.js";
import { randomNormal, seededRandom } from "../../src/math/random.js";

/** Points in random directions, at norms from `least` to `most`. */
export function randomPoints({
  count,
  rank,
  least = 0,
  most = 0.9,
  seed = 1,
}: {
  count: number;
  rank: number;
  least?: number;
  most?: number;
  seed?: number;
}): Embedding {
  const random = seededRandom(seed);
  const vectors = new Float32Array(count * rank);
  for (let point = 0; point < count; point++) {
    const direction = Array.from({ length: rank }, () => randomNormal(random));
    const scale = (least + (most - least) * random()) / Math.hypot(...direction);
    vectors.set(
      direction.map((value) => value * scale),
      point * rank,
    );
  }
  return { rank, vectors };
}
