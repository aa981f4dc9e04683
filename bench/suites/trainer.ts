import { join } from "node:path";
import { readPairs } from "../../src/embedding/pairs-file.js";
import { NOUNS, timedTraining } from "../geometry/wordnet.js";
import type { BenchRow, Suite } from "../suite.js";

const WORK = { rank: 15, negatives: 10, epochs: 50 };
/** Like the peer, which keeps its best batch size, each figure is the best of a few runs. */
const ROUNDS = 3;

function row(work: string, ours: number, name: string, value: number, atLeast: number): BenchRow {
  const ratio = ours / value;
  return {
    work: `Training on WordNet nouns, ${work}`,
    ours,
    unit: "links/s",
    peer: { name, value },
    ratio,
    target: { text: `${atLeast} times`, met: ratio >= atLeast },
  };
}

export const run: Suite = async ({ scale, data, python }) => {
  if (scale !== "real") return [];
  const path = join(data!, NOUNS);
  const byBatch = await python<Record<string, number>>(
    "poincare.py",
    "speed",
    path,
    `${WORK.rank}`,
    `${WORK.negatives}`,
  );
  const [batch, gensim] = Object.entries(byBatch).sort((a, b) => b[1] - a[1])[0];

  const pairs = await readPairs(path);
  const speed = async (threads: number): Promise<number> =>
    (WORK.epochs * pairs.anchors.length) / (await timedTraining(pairs, { ...WORK, threads })).seconds;
  let [one, two] = [0, 0];
  for (let round = 0; round < ROUNDS; round++)
    [one, two] = [Math.max(one, await speed(1)), Math.max(two, await speed(2))];
  const peer = `gensim, batches of ${batch}`;
  return [
    row("one thread", one, peer, gensim, 100),
    row("two threads", two, peer, gensim, 200),
    row("two threads", two, "one thread", one, 1.6),
  ];
};
