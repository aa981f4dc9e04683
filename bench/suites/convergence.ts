import { join } from "node:path";
import { readPairs } from "../../src/embedding/pairs-file.js";
import { readWord2vec } from "../../src/embedding/word2vec-file.js";
import { MAMMALS, nounSubtree, reconstruction, timedTraining } from "../geometry/wordnet.js";
import type { BenchContext, BenchRow, Suite } from "../suite.js";

const RANK = 15;
const PEER_EPOCHS = 50;
const PEER_BURN_INS = [0, 10];
const EPOCH_LADDER = [1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64, 128];
const TARGET = 100;

async function gensimRun(
  { cache, python }: BenchContext,
  path: string,
  burnIn: number,
): Promise<{ burnIn: number; seconds: number; map: number }> {
  const out = join(cache, "gensim-vectors.txt");
  const seconds = await python<number>(
    "poincare.py",
    "train",
    path,
    `${RANK}`,
    `${PEER_EPOCHS}`,
    `${burnIn}`,
    out,
  );
  const { names, embedding } = await readWord2vec(out);
  return { burnIn, seconds, map: reconstruction(embedding, await readPairs(path, names)).map };
}

/** The time of our shortest whole run, on one thread, that reaches gensim's better MAP. One scorer judges both. */
async function race(context: BenchContext, name: string, path: string): Promise<BenchRow> {
  const runs = [];
  for (const burnIn of PEER_BURN_INS) runs.push(await gensimRun(context, path, burnIn));
  const [peer] = runs.sort((a, b) => b.map - a.map);
  const pairs = await readPairs(path);
  for (const epochs of EPOCH_LADDER) {
    const { embedding, seconds } = await timedTraining(pairs, { rank: RANK, epochs, threads: 1 });
    if (reconstruction(embedding, pairs).map < peer.map) continue;
    const ratio = peer.seconds / seconds;
    return {
      work: `Reaching MAP ${peer.map.toFixed(3)} on ${name} (${epochs} epochs)`,
      ours: seconds,
      unit: "s",
      peer: { name: `gensim, ${PEER_EPOCHS} epochs, burn-in ${peer.burnIn}`, value: peer.seconds },
      ratio,
      target: { text: `${TARGET} times sooner`, met: ratio >= TARGET },
    };
  }
  throw new Error(`No run on ${name} reached gensim's MAP of ${peer.map}`);
}

export const run: Suite = async (context) => {
  if (context.scale !== "real") return [];
  return [
    await race(context, "WordNet mammals", join(context.data!, MAMMALS)),
    await race(context, "a subtree of 10,000 nouns", await nounSubtree(context, 10_000)),
  ];
};
